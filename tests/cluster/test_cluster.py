import json
import socket
import subprocess
import venv

import pytest

from support.cluster import Cluster, wait_until
from support.course_folder import DOUBLER, CourseFolder, InProcessCourse
from support.engines import shorten_cluster_waits
from support.kernels import NO_CONFINEMENT
from support.tools import require_tool

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("confinement")]

RECORD_MESSAGES = """
import os
from distributed.comm import tcp
def recorded(frames, *arguments, read=tcp.from_frames, **options):
    with open(f"received-{os.getpid()}", "ab") as record:
        record.writelines(frames)
    return read(frames, *arguments, **options)
tcp.from_frames = recorded
"""
OTHER_VERSION = "import grader.version; grader.version.VERSION = '0.1'"
NO_GRADER = "import sys; sys.modules['grader'] = None"


@pytest.fixture(scope="module")
def confinement(tmp_path_factory):
    course = InProcessCourse(tmp_path_factory.mktemp("probe"))
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    if json.loads(course.grader("grade", "--format", "json").stdout)["missing_protections"]:
        pytest.skip("workers must be confined")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.wait_for(cluster.add_worker(RECORD_MESSAGES), cluster.add_worker(RECORD_MESSAGES))
        yield cluster


def received(cluster, worker=None):
    """Every byte that has reached one recording worker, or any."""
    paths = cluster.folder.glob(f"received-{worker.pid if worker else '*'}")
    return b"".join(path.read_bytes() for path in paths).decode("latin-1")


def grade_on(cluster, course, *arguments, **options):
    """The first exercise's result by student, and the warnings."""
    command = ("grade", "--no-cache", "--format", "json", "--cluster", cluster.address)
    finished = course.grader(*command, *arguments, **options)
    assert finished.stdout, finished.stderr
    return {
        each["id"]: each["exercises"][0] for each in json.loads(finished.stdout)["students"]
    }, finished.stderr


def refusal(course, *arguments):
    finished = course.grader("grade", *arguments)
    assert (finished.returncode, finished.stdout) == (2, ""), finished.stderr
    return finished.stderr


def test_results_equal_a_local_run_and_no_answer_leaves(cluster, course):
    require_tool("gcc")
    cases = [{"input": "21"}, {"input": "31337", "hidden": True}]
    course.add_exercise(
        {"cases": cases, "checker": "check.py", "limits": {"time": 0.5}}, DOUBLER + "# the reference"
    )
    course.put(
        "reference/check.py", "import sys\nsys.exit(open(sys.argv[2]).read() != open(sys.argv[3]).read())"
    )
    course.hand_in("right", DOUBLER)
    course.hand_in("wrong", "print(42)")
    course.hand_in("crash", "print(1 / 0)")
    course.hand_in("endless", "while input() == '21':\n    while True: pass")
    course.hand_in(
        "c", '#include <stdio.h>\nint main(){int n; scanf("%d", &n); printf("%d\\n", 2*n);}', "task.c"
    )
    remote = course.grader("grade", "--no-cache", "--format", "json", "--cluster", cluster.address)
    assert (remote.returncode, remote.stderr) == (0, "")
    assert remote.stdout == course.grader("grade", "--no-cache", "--format", "json").stdout
    assert sorted(student["score"] for student in json.loads(remote.stdout)["students"]) == [0, 0, 1, 2, 2]
    sent = received(cluster)
    assert "31337" in sent and "int main()" in sent
    assert not any(secret in sent for secret in ("62674", "the reference", "check.py"))


@pytest.mark.in_process
def test_programs_cannot_reach_the_scheduler(cluster, course):
    course.add_doubling()
    port = cluster.address.rpartition(":")[2]
    course.hand_in("student", f"import socket\nsocket.socket().connect(('127.0.0.1', {port}))")
    results, warnings = grade_on(cluster, course)
    assert "PermissionError" in results["student"]["cases"][0]["message"] and warnings == ""


def test_a_program_whose_package_the_workers_lack_runs_here_if_confined(cluster, course):
    # The interpreter's relative path leads to another environment on each side.
    for folder in (cluster.folder, course.root):
        venv.create(folder / "env", symlinks=True)
    [packages] = course.root.glob("env/lib/*/site-packages")
    (packages / "only_here.py").write_text("VALUE = 42")
    course.add_doubling()
    course.hand_in("imports", "import os, only_here; print(only_here.VALUE)")
    course.hand_in("plain", "print(42)  # needs no package")
    results, warnings = grade_on(cluster, course, "--python", "env/bin/python")
    assert (results["imports"]["score"], results["plain"]["score"]) == (1, 1)
    assert "needs no package" in received(cluster) and "only_here.VALUE" not in received(cluster)
    assert "differ in the package only_here" in warnings
    results, _ = grade_on(cluster, CourseFolder(course.root, NO_CONFINEMENT), "--python", "env/bin/python")
    assert results["imports"]["score"] is None and "only_here" in results["imports"]["cases"][0]["message"]


def test_a_worker_must_have_the_courses_packages_in_our_versions(cluster, course):
    def install(folder, version):
        venv.create(folder / "listed", symlinks=True)
        [site] = folder.glob("listed/lib/*/site-packages")
        (site / "answers.dist-info").mkdir(exist_ok=True)
        (site / "answers.dist-info/METADATA").write_text(f"Name: answers\nVersion: {version}\n")
        (site / "answers.py").write_text("VALUE = 42")

    install(course.root, "2.0")
    install(cluster.folder, "1.0")
    course.add_exercise({"packages": ["answers"], "cases": [{"call": "answers.VALUE", "returns": 42}]})
    course.hand_in("student", "import answers  # on a worker")
    refused = course.grader("grade", "--cluster", cluster.address, "--python", "listed/bin/python")
    assert refused.returncode == 2 and "install" in refused.stderr and "answers==2.0" in refused.stderr
    install(cluster.folder, "2.0")
    results, warnings = grade_on(cluster, course, "--python", "listed/bin/python")
    assert (results["student"]["score"], warnings) == (1, "")
    assert "# on a worker" in received(cluster)


def test_workers_that_die_or_join_and_a_lost_scheduler_lose_no_run(tmp_path, course):
    """Each case waits for a file named like its input, so the test decides how far the grading has come."""
    gates = [tmp_path / f"gate-{name}" for name in ("first", "last")]
    cases = [{"input": f"{gate}\n{n}", "output": 2 * n} for gate in gates for n in range(8)]
    course.add_exercise({"limits": {"time": 60}, "cases": cases})
    waiting = "for _ in range(6000):\n    if os.path.exists(gate): break\n    time.sleep(0.02)\n"
    course.hand_in("student", f"import os, time\ngate = input()\n{waiting}{DOUBLER}")
    with Cluster(tmp_path) as cluster:
        doomed, lasting = (cluster.add_worker(RECORD_MESSAGES) for _ in range(2))
        cluster.wait_for(doomed, lasting)
        command = course.command("grade", "--no-cache", "--format", "json", "--cluster", cluster.address)
        grader = subprocess.Popen(
            command, cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        cluster.processes.append(grader)
        wait_until(lambda: "gate-first" in received(cluster, doomed))
        doomed.kill()
        other = cluster.add_worker(OTHER_VERSION + RECORD_MESSAGES)
        # Dask frees a task once the grader has its result: here, the answer about the worker's version.
        wait_until(lambda: "free-keys" in received(cluster, other))
        gates[0].touch()
        wait_until(lambda: "gate-last" in received(cluster, lasting))
        cluster.scheduler.kill()
        cluster.scheduler.wait()
        gates[1].touch()
        report, warnings = grader.communicate(timeout=120)
    assert (grader.returncode, json.loads(report)["students"][0]["score"]) == (0, 16)
    assert all(line.startswith("Warning") for line in warnings.splitlines())
    lost, unfit, *_, last = warnings.splitlines()
    assert "was lost, and its jobs were run again" in lost + unfit and "grader 0.1" in lost + unfit
    assert "ran on this computer" in last and warnings.count("grader 0.1") == 1
    assert "gate-" not in received(cluster, other)


@pytest.mark.in_process
def test_unfit_workers_are_named_with_their_reasons(tmp_path, course, monkeypatch):
    gcc = require_tool("gcc")
    course.add_doubling()
    course.hand_in("c", "int main(){}", "task.c")
    other_compiler = tmp_path / "bin/gcc"
    other_compiler.parent.mkdir()
    other_compiler.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo gcc 4.9 && exit\nexec {gcc} "$@"\n')
    other_compiler.chmod(0o755)
    with Cluster(tmp_path) as cluster:
        with monkeypatch.context() as patch:
            shorten_cluster_waits(patch)
            assert "has no workers" in refusal(course, "--cluster", cluster.address)
        cluster.wait_for(*map(cluster.add_worker, (OTHER_VERSION, NO_GRADER, NO_CONFINEMENT)))
        said = refusal(CourseFolder(course.root, NO_CONFINEMENT), "--cluster", cluster.address)
        for reason in ("it has grader 0.1", "install this version", "using the network"):
            assert reason in said
        cluster.wait_for(
            *(cluster.add_worker(env={"PATH": path}) for path in ("/nowhere", str(tmp_path / "bin")))
        )
        said = refusal(CourseFolder(course.root), "--cluster", cluster.address)
    assert "`gcc`, which was not found" in said and "it has gcc 4.9" in said


@pytest.mark.in_process
def test_calls_that_cannot_work_say_why(course, monkeypatch):
    course.add_doubling()
    course.hand_in("student", DOUBLER)
    shorten_cluster_waits(monkeypatch)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        assert "cannot be reached" in refusal(course, "--cluster", address)
        assert "needs a scheduler's address" in refusal(course, "--cluster", "")
        assert "do not go together" in refusal(course, "--cluster", address, "--unconfined")
        # `python -m` looks for modules in the current folder first.
        course.put("distributed.py", "raise ModuleNotFoundError(name='distributed')")
        assert 'pip install ".[cluster]"' in refusal(CourseFolder(course.root), "--cluster", address)


def test_tls(tmp_path, course):
    key, certificate = tmp_path / "cluster.key", tmp_path / "cluster.pem"
    making = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=grader -keyout cluster.key -out cluster.pem"
    subprocess.run([require_tool("openssl"), *making.split()], cwd=tmp_path, check=True, capture_output=True)
    tls = "DASK_DISTRIBUTED__COMM__TLS__"
    env = {f"{tls}CA_FILE": str(certificate), "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION": "True"}
    for role in ("SCHEDULER", "WORKER", "CLIENT"):
        env |= {f"{tls}{role}__CERT": str(certificate), f"{tls}{role}__KEY": str(key)}
    course.add_doubling()
    course.hand_in("right", DOUBLER)
    course.hand_in("prying", f"open({str(key)!r}).read()\n{DOUBLER}")
    with Cluster(tmp_path, "tls", env) as cluster:
        cluster.wait_for(cluster.add_worker())
        results = course.results("--cluster", cluster.address, env=env)
        without_keys = course.grader("grade", "--cluster", cluster.address)
    assert (results["right"]["score"], results["prying"]["score"]) == (1, 0)
    assert without_keys.returncode == 2 and "certificates" in without_keys.stderr


def test_workers_hold_a_conversation_without_the_interactors_secret(course, cluster):
    course.put("reference/judge.py", "print(21)\nraise SystemExit(input() != '42')  # interactor-source")
    dialogue = {"dialogue": [{"send": "4"}, {"expect": "8"}, "exit"]}
    course.add_exercise({"interactor": "judge.py", "cases": [{"input": "interactor-secret"}, dialogue]})
    assert course.verdicts(DOUBLER + "# talker", "--cluster", cluster.address) == ["passed", "passed"]
    assert "# talker" in received(cluster) and "interactor-s" not in received(cluster)
