"""Kattis problem packages, in the legacy format and the 2023-07 one."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import Any

from grader.base import Problem
from grader.base.yaml.nodes import Node
from grader.base.yaml.parsing import parse_yaml
from grader.course.importers.source import (
    Conversion,
    ImportSource,
    NotImportable,
    as_group,
    exercise_id,
    join,
    refuse_problems,
)
from grader.course.importers.statements import from_latex
from grader.course.reading.cases import MAX_POINTS
from grader.course.reading.settings import read_arguments
from grader.course.reading.shared_settings import LIMIT_RANGES
from grader.kinds import as_interactors
from grader.model import Case, Checker, CheckerStyle, Comparison, Exercise, Limits, Whitespace

DEFAULT_MEMORY = 1024
_TOLERANCES = {
    "float_tolerance": ("tolerance", "relative_tolerance"),
    "float_absolute_tolerance": ("tolerance",),
    "float_relative_tolerance": ("relative_tolerance",),
}
_RENAMED = {"score": "max_score", "aggregation": "score_aggregation"}
_Settings = Mapping[str, Node]


def find(source: ImportSource) -> list[str]:
    return [posixpath.dirname(path) for path in source.paths if posixpath.basename(path) == "problem.yaml"]


def convert(source: ImportSource, home: str) -> list[Conversion]:
    return [_Package(source, home).convert()]


class _Package:
    def __init__(self, source: ImportSource, home: str) -> None:
        self.source = source
        self.home = home
        self.problems: list[Problem] = []
        self.notes: list[str] = []
        self.settings = source.settings(join(home, "problem.yaml"), self.problems)
        self.kinds = _words(self.settings, "type") + _words(self.settings, "validation")
        self.validator_flags: set[tuple[str, ...]] = set()

    def convert(self) -> Conversion:
        self._refuse_what_cannot_run()
        limits = self._limits()
        cases = self._cases("", {}, limits)
        if "scoring" not in self.kinds:
            cases = as_group(cases, "all", Fraction(len(cases)))
        if len(self.validator_flags) > 1:
            raise NotImportable("its groups compare output by different rules")
        flags = _words(self.settings, "validator_flags") + next(iter(self.validator_flags), ())
        checker = self._checker(flags)
        is_interactive = "interactive" in self.kinds
        if is_interactive:
            cases = list(map(as_interactors, cases))
        exercise = Exercise(
            exercise_id(self.source.folder_name(self.home)),
            tuple(cases),
            title=self._title(),
            statement=self._statement(),
            compare=Comparison() if checker else self._comparison(flags),
            limits=limits,
            checker=None if is_interactive else checker,
            interactor=checker if is_interactive else None,
        )
        refuse_problems(self.problems)
        conversion = Conversion(self.home or self.source.name, exercise, notes=self.notes)
        self.source.offer_solutions(conversion, self._paths_in("submissions/accepted"))
        unused = [f"submissions/{name}" for name in self.source.storage.listing(self._path("submissions"))]
        unused += (name for name in ("input_validators", "attachments") if self._paths_in(name))
        if unused := [name for name in unused if name != "submissions/accepted"]:
            self.notes.append(f"Not carried over: {', '.join(unused)}.")
        return conversion

    def _path(self, name: str) -> str:
        return join(self.home, name)

    def _paths_in(self, folder: str) -> list[str]:
        return [join(self.home, folder, name) for name in self.source.storage.listing(self._path(folder))]

    def _refuse_what_cannot_run(self) -> None:
        for kind in ("multi-pass", "submit-answer"):
            if kind in self.kinds:
                raise NotImportable(f"{kind} problems are not supported")
        if "score" in self.kinds or self._paths_in("graders"):
            raise NotImportable("its points come from a program of its own")
        if self._paths_in("include"):
            raise NotImportable("it adds files from include/ to every submission")

    def _limits(self) -> Limits:
        given = self.settings["limits"].entries() if "limits" in self.settings else {}
        limits = Limits(memory=DEFAULT_MEMORY)
        if node := given.get("memory"):
            limits = replace(limits, memory=int(node.number(*LIMIT_RANGES["memory"])))
        if node := given.get("output"):
            limits = replace(limits, output=float(node.number(*LIMIT_RANGES["output"])))
        if node := given.get("time_limit") or self._time_in_other_files():
            return replace(limits, time=float(node.number(*LIMIT_RANGES["time"])))
        self.notes.append("The package states no time limit, so the course's applies.")
        return limits

    def _time_in_other_files(self) -> Node | None:
        for name, pattern in (
            (".timelimit", r"([0-9.]+)"),
            ("domjudge-problem.ini", r"timelimit\W*([0-9.]+)"),
        ):
            try:
                found = re.search(pattern, self.source.text(self._path(name)))
            except NotImportable:
                continue
            if found:
                return parse_yaml(name, found[1].encode(), self.problems)
        return None

    def _cases(self, group: str, inherited: _Settings, limits: Limits) -> list[Case]:
        """Of a folder under data/, and of those within it."""
        folder = join(self.home, "data", group)
        own: dict[str, Node] = {}
        for name in ("testdata.yaml", "test_group.yaml"):
            own |= self.source.settings(join(folder, name), self.problems)
        if "scoring" in own:
            own = self._older_scoring(own["scoring"].entries(), group) | own
        settings = {**inherited, **own}
        cases = []
        for name, is_folder in self.source.storage.listing(folder).items():
            if is_folder and not name.endswith(".files") and (group or name in ("sample", "secret")):
                cases += self._cases(join(group, name), settings, limits)
            elif group and name.endswith(".in"):
                cases.append(self._case(join(group, name[:-3]), settings, limits))
        return self._scored(cases, group, settings, own) if "scoring" in self.kinds and cases else cases

    def _older_scoring(self, scoring: _Settings, group: str) -> dict[str, Node]:
        """Drafts of 2023-07 kept these keys in a `scoring` map, some under other names."""
        keys = {_RENAMED.get(key, key): node for key, node in scoring.items()}
        usual = "sum" if group in ("", "secret") else "min"
        if "max_score" in scoring:
            keys["max_score"] = scoring["max_score"]
        elif "score" in scoring and (_words(scoring, "aggregation") or (usual,)) == ("sum",):
            self.notes.append(
                f"The `score` of data/{group} was taken as its cases' total. "
                "If it is meant for each case, give the total as `max_score`."
            )
        return keys

    def _case(self, name: str, settings: _Settings, limits: Limits) -> Case:
        stem = join(self.home, "data", name)
        settings = {**settings, **self.source.settings(f"{stem}.yaml", self.problems)}
        self.validator_flags.add(
            _words(settings, "output_validator_flags") + _words(settings, "output_validator_args")
        )
        score = settings.get("accept_score") if "scoring" in self.kinds else None
        files = self.source.storage.listing(f"{stem}.files")
        hint = self.source.text(f"{stem}.hint").strip() if self.source.has(f"{stem}.hint") else ""
        return replace(
            self.source.case(name, f"{stem}.in", [f"{stem}.ans"]),
            hidden=not name.startswith("sample/"),
            points=score.number(0, MAX_POINTS) if score else Fraction(1),
            limits=limits,
            hint=hint,
            args=_words(settings, "args"),
            files={file: self.source.read(f"{stem}.files/{file}") for file in files},
        )

    def _scored(self, cases: list[Case], group: str, settings: _Settings, own: _Settings) -> list[Case]:
        if group == "sample":
            return [replace(case, points=Fraction(0)) for case in cases]
        flags = _words(settings, "grader_flags")
        if "max" in flags or "avg" in flags or "require_pass" in own:
            self.notes.append(
                f"The scoring rule of data/{group} is not carried over: its cases' points add up."
            )
        if _words(own, "max_score") not in ((), ("unbounded",)):
            points = own["max_score"].number(0, MAX_POINTS)
            rule = _words(own, "score_aggregation") or ("sum" if group in ("", "secret") else "pass-fail",)
            if rule != ("sum",):
                return as_group(cases, group, points)
            total = sum(case.points for case in cases) or 1
            return [replace(case, points=case.points * points / total) for case in cases]
        # A group of groups keeps its parts, unless it asks for the minimum itself.
        asked = {*_words(own, "grader_flags"), *_words(own, "score_aggregation")}
        if asked & {"min", "pass-fail"} or ("min" in flags and not any(case.group for case in cases)):
            return as_group(cases, group or "all", min(case.points for case in cases))
        return cases

    def _checker(self, flags: tuple[str, ...]) -> Checker | None:
        paths = self._paths_in("output_validators")
        if self._paths_in("output_validator"):
            paths = [self._path("output_validator")]
        is_legacy = _words(self.settings, "problem_format_version") in ((), ("legacy",), ("legacy-icpc",))
        if not {"custom", "interactive"}.intersection(self.kinds) and (is_legacy or not paths):
            return None
        programs = [path for path in paths if not path.endswith((".h", ".hpp", ".md"))]
        if len(programs) != 1:
            raise NotImportable(f"it needs exactly one output validator, and has {len(programs)}")
        return Checker(self.source.program(programs[0]), CheckerStyle.KATTIS, flags)

    def _comparison(self, flags: tuple[str, ...]) -> Comparison:
        tolerances: dict[str, Any] = {}
        for flag, following in zip(flags, (*flags[1:], ""), strict=False):
            if flag in _TOLERANCES and (node := parse_yaml(flag, following.encode(), self.problems)):
                tolerances |= dict.fromkeys(_TOLERANCES[flag], node.decimal(0, 10**9))
        whitespace = Whitespace.EXACT if "space_change_sensitive" in flags else Whitespace.ANY
        return Comparison(whitespace, ignore_case="case_sensitive" not in flags, **tolerances)

    def _title(self) -> str:
        node = self.settings.get("name")
        if node and isinstance(node.value, dict):
            names = node.value
            node = names.get(self.source.course.locale) or names.get("en") or next(iter(names.values()), None)
        return node.text() if node else ""

    def _statement(self) -> str:
        paths = self._paths_in("statement") + self._paths_in("problem_statement")
        texts = [path for path in paths if re.search(r"/problem(\.[\w-]+)?\.(md|tex)$", path)]
        texts.sort(key=lambda path: (f".{self.source.course.locale}." not in path, ".en." not in path))
        if others := [posixpath.basename(path) for path in paths if path not in texts[:1]]:
            self.notes.append(f"Statement files not carried over: {', '.join(others)}.")
        if not texts or texts[0].endswith(".md"):
            return self.source.text(texts[0]) if texts else ""
        statement = from_latex(self.source.text(texts[0]))
        if "\\" in statement:
            self.notes.append("The statement still holds some LaTeX.")
        return statement


def _words(settings: _Settings, key: str) -> tuple[str, ...]:
    return read_arguments(settings[key]) if key in settings else ()
