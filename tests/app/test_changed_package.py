"""What happens to a copy of the grader after a developer has changed it."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import grader

from support.course_folder import DOUBLER

NEW_KIND = """\
from dataclasses import dataclass, replace

from grader.base import say
from grader.judging import Judgement, output_text, read_report, run_failure, text_difference
from grader.kinds.kind import Kind
from grader.kinds.panels import Panel, first_lines
from grader.model import PYTHON, Case


@dataclass(frozen=True)
class DocstringCase(Case):
    QUESTION = "docstring_of"
    ANSWERS = ("says",)
    docstring_of: str = ""
    says: str | None = None


class DocstringKind(Kind):
    case_type = DocstringCase
    keys = dict.fromkeys(("docstring_of", "says"), lambda node: node.text())
    language = PYTHON

    def job(self, exercise, case, program):
        job = super().job(exercise, case, program)
        return replace(job, harness="docstring", request=(case.docstring_of,))

    def judge(self, exercise, case, run):
        yield from ()
        failure = self.judge_ending(exercise, case, run).finding
        return Judgement(failure or text_difference(case.says, output_text(run.stdout), exercise.compare))

    def judge_ending(self, exercise, case, run):
        return Judgement(run_failure(run, read_report(run.report), case.limits, 0))

    def take_answer(self, exercise, case, run):
        return case if case.says else replace(case, says=output_text(run.stdout))

    def given_panels(self, case):
        return [Panel(say("Docstring of"), first_lines(case.docstring_of))]
"""
NEW_HARNESS = """\
def prepare(name):
    return name

def run(code, name, reporter):
    namespace = {}
    exec(code, namespace)
    print(namespace[name].__doc__)
    return 0
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    copy = shutil.copytree(Path(grader.__file__).parent, tmp_path / "copy" / "grader")
    monkeypatch.setenv("PYTHONPATH", str(copy.parent))
    return copy


def change(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new, 1), "utf-8")


def test_a_new_kind_needs_only_its_folder_and_the_table(course, package):
    harness = package / "kinds/docstring/harness/main.py"
    harness.parent.mkdir(parents=True)
    harness.write_text(NEW_HARNESS)
    (package / "kinds/docstring/kind.py").write_text(NEW_KIND)
    table = package / "kinds/table.py"
    change(table, "    FunctionKind(),", "    DocstringKind(),\n    FunctionKind(),")
    change(table, "\nKINDS", "\nfrom grader.kinds.docstring.kind import DocstringKind\nKINDS")

    source = "def double(n):\n    'Twice n.'\n    return 2 * n\n"
    course.add_exercise({"cases": [{"docstring_of": "double"}, {"call": "double(2)"}]}, source)
    wrong = source.replace("Twice", "Thrice")
    for runner in ("warm", "cold"):
        assert course.verdicts(wrong, "--runner", runner) == ["wrong_answer", "passed"]
    for command in ("validate", "audit", "grade -o class.html --feedback out", "bundle -o course.zip"):
        assert course.grader(*command.split()).returncode == 0
    assert "Docstring of" in (course.root / "out/student.html").read_text("utf-8")
    checked = course.grader("check", "submissions/student/task.py", "--course", "course.zip")
    assert checked.returncode == 1 and re.search(r"Docstring of.*Twice n.*Thrice n", checked.stdout, re.S)
    assert course.grader("page", "-o", "site").returncode == 0
    shipped = (course.root / "site/data/python.json").read_text()
    assert "kinds/docstring/kind.py" in shipped and "kinds/docstring/harness/main.py" in shipped

    # The cache follows the harness.
    change(harness, "namespace[name].__doc__", "'always the same'")
    assert course.verdicts(wrong) == ["passed", "passed"]


def test_a_new_field_of_a_run_survives_the_cache(course, package):
    change(
        package / "model/run.py",
        "    build_failed: bool",
        "    seen: tuple[str, ...] = ()\n    build_failed: bool",
    )
    stamp = "Run(*facts, seen=(__import__('os').urandom(8).hex(),),"
    change(package / "running/supervision.py", "Run(*facts,", stamp)
    change(
        package / "kinds/kind.py",
        "        return [with_pictures(",
        "        print(run.seen)\n        return [with_pictures(",
    )
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    first, second = (course.grader("grade").stdout.splitlines()[0] for _ in range(2))
    assert re.fullmatch(r"\('\w{16}',\)", first) and second == first


def log_named_in(text):
    return Path(re.search(r"send in this log: (.*)", text)[1]).read_text("utf-8")


def test_our_own_crash_has_its_own_status_and_a_log(course, package, tmp_path):
    change(package / "judging/scoring.py", "    mistake = None\n", "    mistake = {}['planted']\n")
    course.add_doubling()
    finished = course.grader("check", course.put("task.py", DOUBLER), env={"TMPDIR": str(tmp_path)})
    assert finished.returncode == 4 and "Traceback" not in finished.stderr
    assert "no fault of yours" in finished.stderr
    assert re.search(r"scoring\.py.*KeyError: 'planted'", log_named_in(finished.stderr), re.S)


@pytest.mark.parametrize(
    "file, line",
    [
        ("running/supervision.py", "        job, stage, stop = self.job, self.stage, self.stop\n"),
        ("running/backends/posix/server/serving.py", "        request = descriptors[0]\n"),
    ],
)
def test_a_runners_traceback_is_kept(course, package, tmp_path, file, line):
    if sys.platform == "win32" and "posix" in file:
        pytest.skip("needs POSIX")
    change(package / file, line, "        {}['planted']\n" + line)
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    finished = course.grader("grade", env={"TMPDIR": str(tmp_path)})
    assert finished.returncode == 3
    assert re.search(rf"{Path(file).name}.*KeyError: 'planted'", log_named_in(finished.stderr), re.S)


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_no_crash(course):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    with open("/dev/full", "w") as full:
        finished = subprocess.run(
            course.command("grade"), cwd=course.root, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (finished.returncode, finished.stderr) == (
        2,
        "Error: Cannot write the output: No space left on device.\n",
    )
