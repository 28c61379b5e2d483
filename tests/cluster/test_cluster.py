import json
import socket
import subprocess
import sys

import pytest

from grader.course.loading import load_course
from grader.engine.engine import Engine
from grader.engine.options import RunOptions
from grader.model.errors import UsageError
from grader.model.language import PYTHON
from grader.model.program import Program
from grader.model.run import Job, Limits
from grader.running.host import Host, probe_host

from support.cluster import Cluster, wait_until
from support.course_folder import DOUBLER
from support.tools import require_tool

pytestmark = pytest.mark.skipif(bool(probe_host().missing_protections), reason="workers must be confined")

RECORD_JOBS = """
from grader.running.slot import Slot
def run(self, job, toolchain, run=Slot.run):
    with open("jobs.txt", "a") as record:
        print(job, file=record)
    return run(self, job, toolchain)
Slot.run = run
"""
OTHER_VERSION = "import grader.version; grader.version.VERSION = '0.1'"
NO_GRADER = "import sys; sys.modules['grader'] = None"
UNCONFINED = "import grader.running.host as h; h.probe_host = lambda: h.Host('linux')"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.wait_for(cluster.add_worker(RECORD_JOBS), cluster.add_worker(RECORD_JOBS))
        yield cluster


def on(cluster, course, host=None):
    return Engine(load_course(course.root), RunOptions(cache=False, cluster=cluster.address), host)


def python_job(source, stdin=""):
    return Job(Program(PYTHON, "task.py", {"task.py": source.encode()}), Limits(time=10), stdin.encode())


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
    sent = (cluster.folder / "jobs.txt").read_text()
    assert "31337" in sent and "is_build=True" in sent
    assert not any(secret in sent for secret in ("62674", "the reference", "check.py"))


def test_programs_cannot_reach_the_scheduler(cluster, course):
    course.add_doubling()
    port = cluster.address.rpartition(":")[2]
    with on(cluster, course) as engine:
        [run] = engine.for_students.run_all(
            [python_job(f"import socket\nsocket.socket().connect(('127.0.0.1', {port}))")]
        )
    assert b"PermissionError" in run.stderr and engine.warnings == []


def test_a_program_whose_package_the_workers_lack_runs_here_if_confined(cluster, course, monkeypatch):
    from grader.engine import cluster as module

    def with_one_more(*arguments, equipment=module.equipment):
        found = equipment(*arguments)
        return found._replace(packages=found.packages | {"colorsys-1.0.dist-info"})

    monkeypatch.setattr(module, "equipment", with_one_more)
    course.add_doubling()
    with on(cluster, course) as engine:
        runs = engine.for_students.run_all(
            [python_job("import os, colorsys; print(1)"), python_job("print(2)")]
        )
    assert [run.stdout for run in runs] == [b"1\n", b"2\n"]
    assert "colorsys" not in (cluster.folder / "jobs.txt").read_text()
    assert "differ in the package colorsys" in engine.warnings[0]
    with on(cluster, course, Host("posix")) as unconfined:
        [run] = unconfined.for_students.run_all([python_job("import colorsys; print(1)")])
    assert run.stdout == b"" and "colorsys" in run.failure


def test_workers_that_die_or_join_and_a_lost_scheduler_lose_no_run(tmp_path, course):
    course.add_doubling()
    jobs = [python_job(f"import time; time.sleep(0.1)\n{DOUBLER}", str(number)) for number in range(8)]

    def run_all(mishap=lambda: None):
        runs = engine.for_students.run_each(jobs)
        first = next(runs)
        mishap()
        assert {n: run.stdout for n, run in (first, *runs)} == {n: b"%d\n" % (2 * n) for n in range(8)}

    with Cluster(tmp_path) as cluster:
        doomed, lasting = cluster.add_worker(), cluster.add_worker()
        cluster.wait_for(doomed, lasting)
        with on(cluster, course) as engine:
            cluster.add_worker(OTHER_VERSION + RECORD_JOBS)
            run_all(doomed.kill)
            wait_until(lambda: run_all() or any("grader 0.1" in warning for warning in engine.warnings))
            assert len(engine.warnings) == 2 and any("was lost" in warning for warning in engine.warnings)
            run_all(cluster.scheduler.kill)
    assert "ran on this computer" in engine.warnings[-1]
    assert not (tmp_path / "jobs.txt").exists()


def test_unfit_workers_are_named_with_their_reasons(tmp_path, course, monkeypatch):
    gcc = require_tool("gcc")
    course.add_doubling()
    course.hand_in("c", "int main(){}", "task.c")
    other_compiler = tmp_path / "bin/gcc"
    other_compiler.parent.mkdir()
    other_compiler.write_text(f'#!/bin/sh\n[ "$1" = --version ] && echo gcc 4.9 && exit\nexec {gcc} "$@"\n')
    other_compiler.chmod(0o755)
    with Cluster(tmp_path) as cluster:
        monkeypatch.setattr("grader.engine.cluster.SECONDS_FOR_A_WORKER", 0.5)
        with pytest.raises(UsageError, match="has no workers"):
            on(cluster, course)
        cluster.wait_for(*map(cluster.add_worker, (OTHER_VERSION, NO_GRADER, UNCONFINED)))
        with pytest.raises(UsageError) as refusal:
            on(cluster, course, Host("posix"))
        for reason in ("it has grader 0.1", "install this version", "using the network"):
            assert reason in str(refusal.value)
        cluster.wait_for(
            *(cluster.add_worker(env={"PATH": path}) for path in ("/nowhere", str(tmp_path / "bin")))
        )
        finished = course.grader("grade", "--cluster", cluster.address)
    assert finished.returncode == 2 and finished.stdout == ""
    assert "`gcc`, which was not found" in finished.stderr and "it has gcc 4.9" in finished.stderr


def test_calls_that_cannot_work_say_why(course, monkeypatch):
    course.add_doubling()
    loaded = load_course(course.root)
    monkeypatch.setattr("grader.engine.cluster.SECONDS_TO_CONNECT", 0.5)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unanswered.getsockname()[1]}"
        for options, words in (
            (RunOptions(cluster=address), "cannot be reached"),
            (RunOptions(cluster=""), "needs a scheduler's address"),
            (RunOptions(cluster=address, confined=False), "do not go together"),
        ):
            with pytest.raises(UsageError, match=words):
                Engine(loaded, options)
        monkeypatch.delitem(sys.modules, "grader.engine.cluster")
        monkeypatch.setitem(sys.modules, "distributed", None)
        with pytest.raises(UsageError, match=r"pip install .*\[cluster\]"):
            Engine(loaded, RunOptions(cluster=address))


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
