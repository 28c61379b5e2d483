"""The zip's own scripts, in Gradescope's layout under a temporary root. Nothing is installed outside it."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

import pytest

from support.course_folder import DOUBLER, CourseFolder
from support.kernels import NO_LANDLOCK, on_kernel
from support.notebooks import notebook
from support.tools import require_tool

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs on Linux"),
]

CASES = [{"input": "31337", "hidden": True, "points": 2}, {"input": "21"}]


class Container:
    def __init__(self, folder, course, *arguments):
        self.root = folder / "autograder"
        self.bin = folder / "bin"
        self.bin.mkdir()
        self.fake("apt-get", f'echo "$@" >> {folder}/apt.log')
        self.fake("curl", "exit 1")
        finished = course.grader("gradescope", "-o", "autograder.zip", *arguments)
        assert finished.returncode == 0, finished.stderr
        with zipfile.ZipFile(course.root / "autograder.zip") as archive:
            for member in archive.infolist():
                Path(archive.extract(member, self.root / "source")).chmod(member.external_attr >> 16 & 0o777)
        shutil.copy(self.root / "source/run_autograder", self.root)
        # pip finds the requirements already met, so it needs no index. The grader is not among them.
        self.libraries = folder / "libraries"
        self.libraries.mkdir()
        for path in Path(sysconfig.get_path("purelib")).iterdir():
            if not path.name.startswith(("grader", "pip", "setuptools")):
                (self.libraries / path.name).symlink_to(path)

    def fake(self, name, script):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *command):
        path = os.pathsep.join([str(self.bin), os.path.dirname(sys.executable), os.environ["PATH"]])
        environment = {"PATH": path, "PIP_NO_INDEX": "1", "PYTHONPATH": str(self.libraries)}
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=180
        )

    def build(self):
        return self.run("bash", "source/setup.sh")

    def submit(self, files, *command):
        for name in ("submission", "results"):
            shutil.rmtree(self.root / name, ignore_errors=True)
            (self.root / name).mkdir()
        for name, source in files.items():
            CourseFolder(self.root / "submission").put(name, source)
        self.finished = self.run(*command or ["./run_autograder"])
        text = (self.root / "results/results.json").read_text()
        assert "31337" not in text and "62674" not in text
        return json.loads(text)


def doubling(folder, **keys):
    course = CourseFolder(folder / "course")
    course.add_exercise({"cases": CASES, "languages": ["python"], **keys}, DOUBLER)
    return course


@pytest.fixture(scope="module")
def container(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gradescope")
    course = doubling(
        folder, languages=["python", "c", "javascript"], generator={"file": "make.py", "count": 2}
    )
    (course.root / "reference/task.py").unlink()
    course.put("reference/task.ipynb", notebook("%pwd", DOUBLER))
    course.put("reference/make.py", "def generate(pick):\n    print(pick.integer('n', 100, 999))\n")
    course.put("more.sh", b'\xef\xbb\xbfcd "$(dirname "$(command -v pip)")"\r\ntouch was-here\r\n')
    require_tool("gcc")
    node = subprocess.check_output([require_tool("node"), "-p", "process.execPath"], text=True).strip()
    with tarfile.open(folder / "node.tgz", "w:gz") as archive:
        link = tarfile.TarInfo("node-release/bin/node")
        link.type, link.linkname = tarfile.SYMTYPE, node
        archive.addfile(link)
    container = Container(folder, course, "--setup", "more.sh")
    container.fake("node", "exit 1")
    container.fake("curl", f"cat {folder}/node.tgz")
    built = container.build()
    assert built.returncode == 0, built.stderr
    return container


def test_the_image_has_its_own_grader_and_ran_the_teachers_script(container):
    found = container.run("tools/python/bin/python", "-c", "import grader; print(grader.__file__)")
    assert found.stdout.startswith(str(container.root / "tools"))
    assert (container.root / "tools/python/bin/was-here").exists()


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"project/My Task (1).py": DOUBLER, "__MACOSX/._x.py": ""}, 5),
        ({"task.c": '#include <stdio.h>\nint main(){int n; scanf("%d", &n); printf("%d", 2*n);}'}, 5),
        ({"task.js": "console.log(2 * (require('fs').readFileSync(0, 'utf8') ?? 0))"}, 5),
        ({"Untitled.ipynb": notebook("!ls", "1 / 0", DOUBLER)}, 5),
        ({"task.py": "print(42)"}, 1),
        ({"task.py": "def broken("}, 0),
        ({"Task.java": "class Task {}"}, 0),
    ],
)
def test_scores(container, files, score):
    results = container.submit(files)
    assert container.finished.returncode == 0, container.finished.stderr
    assert results["score"] == sum(test["score"] for test in results["tests"]) == score
    assert sum(test["max_score"] for test in results["tests"]) == 5
    assert results["extra_data"] == {"needs_review": []}


def test_unclear_and_missing_work_is_explained(container):
    unclear = container.submit({"one.py": DOUBLER, "two.py": "print(input())"})
    assert "NOT FINAL" in unclear["output"] and "two.py" in unclear["tests"][0]["output"]
    assert "No program was found" in container.submit({})["tests"][0]["output"]


def test_a_better_file_is_named_but_does_not_count(container):
    results = container.submit({"task.py": "print(42)", "other.py": DOUBLER})
    assert results["extra_data"] == {"needs_review": ["task"]} and results["score"] < 5
    assert "other.py would score more" in json.dumps(results)


def test_notes_stand_at_the_top(container):
    assert "Graded mine.py" in container.submit({"mine.py": DOUBLER})["output"]


def test_programs_cannot_read_the_answers(container):
    peek = f"print(open({str(container.root / 'source/course/testcases/task.yaml')!r}).read())"
    assert "PermissionError" in json.dumps(container.submit({"task.py": peek}))


def test_the_build_installs_only_what_is_needed_and_fails_if_the_reference_does(tmp_path):
    course = doubling(tmp_path, languages=["python", "java"])
    container = Container(tmp_path, course)
    (container.root / "source/course/reference/task.py").write_text("import only_on_the_laptop")
    for tool in ("bash", "cp", "chmod", "dirname"):
        (container.bin / tool).symlink_to(shutil.which(tool))
    built = container.run(
        "env", f"PATH={container.bin}:{os.path.dirname(sys.executable)}", "bash", "source/setup.sh"
    )
    assert (tmp_path / "apt.log").read_text().splitlines() == [
        "update",
        "install -y --no-install-recommends openjdk-17-jdk-headless",
    ]
    assert built.returncode == 2 and "only_on_the_laptop" in built.stderr and "javac" in built.stderr


@pytest.fixture
def open_folder():
    """pytest's own folders are closed to other users."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def test_without_landlock_programs_run_as_nobody_or_not_at_all(open_folder):
    course = doubling(open_folder, checker="check.py")
    course.put(
        "reference/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
    )
    container = Container(open_folder, course)
    stash = open_folder / "stash"
    stash.mkdir()
    stash.chmod(0o777)
    prying = f"""
import os
n = int(input())
seen = os.listdir({str(stash)!r})
open({str(stash)!r} + f"/{{n}}", "w").close()
open("own-file", "w").close()
for path, mode in (("source/course/testcases/task.yaml", "r"), ("results/results.json", "a")):
    try:
        open({str(container.root)!r} + "/" + path, mode)
        n = 0
    except PermissionError:
        pass
print(seen if n == 21 and seen else 2 * n)
"""
    python = "/usr/bin/python3"
    if subprocess.run(
        [require_tool(python), "-c", "import sys; sys.exit(sys.version_info < (3, 10))"]
    ).returncode:
        pytest.skip("the system's Python, which any user may run, is too old")
    shutil.move(container.root / "source/grader", container.libraries)
    container.fake("python3", f'exec {python} -B "$@"')
    results = container.submit({"task.py": prying}, *on_kernel(NO_LANDLOCK, python, "./run_autograder"))
    if os.geteuid() == 0:
        assert results["score"] == 3, container.finished
    else:
        assert "NOT FINAL" in results["output"] and "could read the answers" in container.finished.stderr
        assert not list(stash.iterdir())


@pytest.mark.parametrize(
    ("keys", "advice", "warns"),
    [
        ({"languages": ["python"], "limits": {"time": 8, "memory": 100}}, "3 minutes and 356 MB", False),
        ({"languages": ["python", "c"], "limits": {"time": 8}}, "10 minutes and 1792 MB", False),
        ({"languages": ["python"], "limits": {"time": 200}}, "40 minutes and 512 MB", True),
    ],
)
def test_the_time_and_memory_to_set_are_printed(course, keys, advice, warns):
    course.add_exercise({"cases": CASES, **keys}, DOUBLER)
    finished = course.grader("gradescope", "-o", "autograder.zip")
    assert finished.returncode == 0 and advice in finished.stdout
    assert ("could take 48 minutes" in finished.stderr) is warns
