"""Packages of the Polish Olympiad in Informatics (sinol, as SIO2 and Szkopuł take them)."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction

from grader.base import Problem, counting_order
from grader.base.yaml.nodes import Node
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
from grader.model import Case, Checker, CheckerStyle, Exercise, Limits, language_of

_TEST = r"([A-Za-z_]+)(([0-9]+)([A-Za-z]\w*)?)\.in"
_Settings = Mapping[str, Node]


def find(source: ImportSource) -> list[str]:
    homes = {posixpath.dirname(path) for path in source.paths if posixpath.basename(path) == "config.yml"}
    homes |= {
        found[1] or "" for path in source.paths if (found := re.fullmatch(r"(?:(.*)/)?prog/[^/]+", path))
    }
    return [home for home in sorted(homes, key=counting_order) if source.has(join(home, "in"))]


def convert(source: ImportSource, home: str) -> list[Conversion]:
    problems: list[Problem] = []
    config = source.settings(join(home, "config.yml"), problems)
    names = sorted(source.storage.listing(join(home, "in")), key=counting_order)
    tests = [found for name in names if (found := re.fullmatch(_TEST, name))]
    if not tests:
        raise NotImportable("in/ holds no tests. If the package generates them, run `sinol-make gen` first")
    task = tests[0][1]
    programs = {name: join(home, "prog", name) for name in source.storage.listing(join(home, "prog"))}
    programs = {name: path for name, path in programs.items() if not name.endswith((".h", ".hpp"))}
    if "extra_compilation_files" in config or any(name.startswith(f"{task}soc.") for name in programs):
        raise NotImportable("interactive and library tasks are not supported")
    checkers = [path for name, path in programs.items() if name.startswith(f"{task}chk.")]
    title = config.get(f"title_{source.course.locale}") or config.get("title")
    strays = (name for name in names if name.endswith(".in") and not re.fullmatch(_TEST, name))
    notes = [f"in/{name} is not named as a test, and is left out." for name in strays]
    exercise = Exercise(
        exercise_id(task),
        _cases(source, home, tests, config),
        title=title.text() if title else "",
        statement=_statement(source, join(home, "doc"), task, notes),
        limits=_limits(config, ()),
        time_factors=_time_factors(source, config, notes),
        checker=Checker(source.program(checkers[0]), CheckerStyle.SINOL) if checkers else None,
    )
    refuse_problems(problems)
    if "subtask_dependencies" in config:
        notes.append("`subtask_dependencies` is not carried over: each group is scored alone.")
    if any(name.startswith(f"{task}ingen.") for name in programs):
        notes.append("The test generator is not run. If in/ lacks its tests, run `sinol-make gen` first.")
    conversion = Conversion(home or source.name, exercise, notes=notes)
    # A letter after the task's name marks a slow or a wrong solution.
    right = (path for name, path in programs.items() if re.fullmatch(rf"{task}[0-9]*(_\w*)?\.\w+", name))
    source.offer_solutions(conversion, right)
    return [conversion]


def _cases(
    source: ImportSource, home: str, tests: list[re.Match[str]], config: _Settings
) -> tuple[Case, ...]:
    groups: dict[int, list[Case]] = {}
    for test in tests:
        group = 0 if test[2].endswith("ocen") else int(test[3])
        case = source.case(test[2], join(home, "in", test[0]), [join(home, "out", f"{test[0][:-3]}.out")])
        limits = _limits(config, (str(group), test[2]))
        groups.setdefault(group, []).append(replace(case, hidden=group != 0, limits=limits))
    examples = groups.pop(0, [])
    if not groups:
        return tuple(examples)
    scores = _scores(config, sorted(groups))
    return (
        *(replace(case, points=Fraction(0)) for case in examples),
        *(case for group in sorted(groups) for case in as_group(groups[group], str(group), scores[group])),
    )


def _scores(config: _Settings, groups: list[int]) -> dict[int, Fraction]:
    given = config["scores"].entries() if "scores" in config else {}
    if not given:
        # As in SIO2, the last groups share what is left of 100.
        each, left = divmod(100, len(groups))
        return {group: Fraction(each + (place < left)) for place, group in enumerate(reversed(groups))}
    if missing := [str(group) for group in groups if str(group) not in given]:
        raise NotImportable(f"`scores` in config.yml lacks group {', '.join(missing)}")
    if absent := [name for name in given if name != "0" and name not in map(str, groups)]:
        raise NotImportable(f"in/ lacks the tests of group {', '.join(absent)}. Run `sinol-make gen` first")
    return {group: given[str(group)].number(0, MAX_POINTS) for group in groups}


def _limits(config: _Settings, scopes: tuple[str, ...]) -> Limits:
    """`scopes` are a group and a test: the narrowest that has a limit sets it."""

    def limit(key: str) -> Node | None:
        by_scope = config[f"{key}s"].entries() if f"{key}s" in config else {}
        return next((by_scope[scope] for scope in reversed(scopes) if scope in by_scope), config.get(key))

    limits = Limits()
    if time := limit("time_limit"):
        limits = replace(limits, time=float(time.number(10, 600_000, "ms") / 1000))
    if memory := limit("memory_limit"):
        limits = replace(limits, memory=-(-memory.whole_number(1, 2**26, "kB") // 1024))
    return limits


def _time_factors(source: ImportSource, config: _Settings, notes: list[str]) -> dict[str, float]:
    factors = {}
    overrides = config["override_limits"].entries() if "override_limits" in config else {}
    for extension, node in overrides.items():
        given = node.entries()
        language = language_of(f".{extension}", source.course.languages)
        if language and "time_limit" in given:
            factor = _limits(given, ()).time / _limits(config, ()).time
            factors[language.id] = min(100, max(0.01, round(factor, 3)))
        if others := [key for key in given if key != "time_limit"]:
            notes.append(f"Not carried over from `override_limits` for {extension}: {', '.join(others)}.")
    return factors


def _statement(source: ImportSource, folder: str, task: str, notes: list[str]) -> str:
    path = join(folder, f"{task}zad.tex")
    statement = from_latex(source.text(path)) if source.has(path) else ""
    if "\\" in statement:
        notes.append("The statement still holds some LaTeX.")
    elif not statement and source.storage.listing(folder):
        notes.append("The statement in doc/ is not carried over: only LaTeX is read.")
    return statement
