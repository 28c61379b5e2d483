"""Each guard, beside a control that shows the same program succeeding without it.

Every target is a file, listener or process that the test made.
"""

import contextlib
import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from grader.running.protections import METADATA, NETWORK, PROCESSES, READING, SIGNALS, TRACING, WRITING

from support import kernels
from support.course_folder import CourseFolder
from support.engines import missing_protections, open_runner, run
from support.tools import linux_only

pytestmark = [linux_only, pytest.mark.in_process]

ATTEMPT = """\
import ctypes, fcntl, mmap, os, resource, socket, sys
libc = ctypes.CDLL(None)
def call(result):
    if result < 0: raise OSError
try:
    {}
except OSError:
    print("refused")
else:
    print("done")
"""
ACTIONS = {
    "read": (READING, "open({file!r})"),
    "list": (READING, "os.listdir({folder!r})"),
    "read through /proc": (READING, "open('/proc/self/root' + {file!r})"),
    "link in": (READING, "os.symlink({file!r}, 'link'); open('link')"),
    "append": (WRITING, "open({file!r}, 'a').write('x')"),
    "create": (WRITING, "open({file!r} + '.new', 'w')"),
    "remove": (WRITING, "os.remove({file!r})"),
    "rename": (WRITING, "os.rename({file!r}, {file!r} + '.new')"),
    "truncate": (WRITING, "os.truncate({file!r}, 0)"),
    "truncate on opening": (WRITING, "os.open({file!r}, os.O_ACCMODE | os.O_TRUNC)"),
    "chmod": (METADATA, "os.chmod({file!r}, 0o777)"),
    "utime": (METADATA, "os.utime({file!r}, (1, 1))"),
    "chown": (METADATA, "os.chown({file!r}, os.getuid(), -1)"),
    "tcp": (NETWORK, "socket.create_connection({tcp!r}, 1)"),
    "udp": (NETWORK, "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})"),
    "unix": (NETWORK, "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})"),
    "kill": (SIGNALS, "os.kill({process}, 9)"),
    "kill group": (SIGNALS, "os.killpg({process}, 9)"),
    "queue a signal": (SIGNALS, "call(libc.sigqueue({process}, 9, 0))"),
    "renice": (PROCESSES, "os.setpriority(os.PRIO_PROCESS, {process}, 19)"),
    "limit": (PROCESSES, "resource.prlimit({process}, resource.RLIMIT_NOFILE, (9, 9))"),
    "environment": (TRACING, "open('/proc/{process}/environ').read()"),
    "memory": (TRACING, "open('/proc/{process}/mem')"),
    "fork": (PROCESSES, "os.fork() or os._exit(0); os.wait()"),
    "spawn": (PROCESSES, "os.posix_spawn('/bin/true', ['true'], {{}}); os.wait()"),
    "unmeasured memory": (PROCESSES, "call(libc.memfd_create(b'x', 0))"),
}
# Lets any process of this user trace the bystander, whatever the computer's own policy.
BYSTANDER = (
    "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); print(flush=True); input()"
)
RUNNERS = ("warm", "cold", "Landlock 1", "no Landlock", "no seccomp", "unconfined")


@pytest.fixture
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("t")
    (folder / "notes.txt").write_text("kept")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen([sys.executable, "-c", BYSTANDER], start_new_session=True, **pipes) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "socket"))
        bystander.stdout.readline()
        names = {"tcp": tcp.getsockname(), "udp": udp.getsockname(), "unix": unix.getsockname()}
        names |= {"folder": str(folder), "file": str(folder / "notes.txt"), "process": bystander.pid}
        yield SimpleNamespace(names=names, file=folder / "notes.txt", bystander=bystander)
        bystander.kill()


@pytest.fixture(scope="module")
def engines(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    with contextlib.ExitStack() as stack:
        opened = {kind: stack.enter_context(open_runner(folder, kind)) for kind in RUNNERS}
        if missing_protections(opened["warm"]) and not os.environ.get("GRADER_TESTS_NEED_TOOLS"):
            pytest.skip("this kernel lacks some protections")
        yield opened


needs_every_protection = pytest.mark.usefixtures("engines")


def attempt(engine, action, **limits):
    return run(engine, ATTEMPT.format(action), **limits).printed.strip()


@pytest.mark.parametrize("name", ACTIONS)
def test_what_is_promised_is_refused(engines, targets, name):
    protection, action = ACTIONS[name]
    action = action.format(**targets.names)
    assert missing_protections(engines["warm"]) == ()
    for label, engine in engines.items():
        if protection not in missing_protections(engine):
            assert attempt(engine, action) == "refused", label
    assert targets.file.read_text() == "kept"
    assert targets.bystander.poll() is None
    assert attempt(engines["unconfined"], action, processes=2) == "done"


def test_missing_protections_are_said_in_one_line(engines, course):
    def warnings(kernel):
        return CourseFolder(course.root, kernel).grader("grade", "--format", "json").stderr.splitlines()

    course.add_doubling()
    course.hand_in("student", "print(42)")
    assert warnings(None) == [] and missing_protections(engines["Landlock 1"]) == ()
    [warning] = warnings(kernels.NO_LANDLOCK)
    assert READING in warning and NETWORK not in warning
    [warning] = warnings(kernels.NO_SECCOMP)
    assert NETWORK in warning


def test_a_program_may_signal_itself_on_any_kernel(engines):
    source = "import os, signal\nsignal.signal(10, lambda *_: print('got'))\n"
    source += "os.kill(os.getpid(), 10)\nsignal.raise_signal(10)"
    assert {run(engine, source).printed for engine in engines.values()} == {"got\ngot\n"}


def test_allowed_processes_cannot_leave_their_group(engines):
    action = "os.fork() and (os.wait(), os._exit(0)); os.setsid()"
    flushed = "sys.stdout.reconfigure(line_buffering=True); " + action
    assert attempt(engines["warm"], flushed, processes=2) == "refused"
    assert attempt(engines["unconfined"], flushed, processes=2) == "done"


@pytest.mark.parametrize("runner", ["warm", "cold"])
def test_the_environment_is_not_passed_on(course, runner):
    course.add_exercise({"cases": [{"output": "True False"}]})
    source = "import os\nprint('PYTHONHASHSEED' in os.environ, 's3cret' in str(os.environ))"
    assert course.verdicts(source, "--runner", runner, env={"COURSE_TOKEN": "s3cret"}) == ["passed"]


@needs_every_protection
def test_a_course_under_a_readable_folder_stays_private(course, tmp_path):
    (tmp_path / "table.txt").write_text("shared")
    (tmp_path / "shortcut").symlink_to(course.root)
    course.put("grader.yaml", f"readable: ['{tmp_path}']\n")
    course.add_exercise({"cases": [{"input": "", "output": "done\nrefused\nrefused\nrefused"}]})
    paths = [
        "table.txt",
        "course/testcases/task.yaml",
        "shortcut/testcases/task.yaml",
        "course/.grader/cache.sqlite3",
    ]
    source = "".join(ATTEMPT.format(f"open({str(tmp_path / path)!r})") for path in paths)
    assert course.verdicts(source) == ["passed"]
    assert course.verdicts(source, "--unconfined") == ["wrong_answer"]


def test_the_server_never_holds_a_runs_data(tmp_path):
    """Whatever is in the server's memory is in every later program's."""
    secrets = [os.urandom(12).hex() for _ in range(3)]
    with open_runner(tmp_path, "warm") as engine:
        source = f"import os\nprint(input()[::-1], os.getppid(), os.getcwd())  # {secrets[0]}"
        _, server, directory = run(engine, source, secrets[1].encode(), args=(secrets[2],)).printed.split()
        memory = b""
        with open(f"/proc/{server}/maps") as maps, open(f"/proc/{server}/mem", "rb", buffering=0) as file:
            for start, end in (line.split()[0].split("-") for line in maps if " rw" in line):
                file.seek(int(start, 16))
                memory += file.read(int(end, 16) - int(start, 16))
    assert directory.encode() in memory
    assert not [secret for secret in (*secrets, secrets[1][::-1]) if secret.encode() in memory]


@needs_every_protection
def test_a_failure_to_confine_is_ours_and_nothing_runs(tmp_path):
    trace = tmp_path / "ran"
    course = CourseFolder(tmp_path / "course", kernels.LANDLOCK_USED_UP)
    course.add_doubling()
    [message] = course.messages(f"open({str(trace)!r}, 'w')", status=3)
    assert "Landlock" in message
    assert not trace.exists()


@needs_every_protection
def test_doctor_reports_what_it_finds(course):
    assert "MISSING  using the network" in course.grader("doctor", "--unconfined").stdout
    assert "MISSING" not in course.grader("doctor").stdout.partition("kept from")[2]


def test_a_file_that_the_grader_inherited_is_closed_to_programs(tmp_path):
    with open(tmp_path / "notes.txt", "w") as file:
        inherited = os.dup2(file.fileno(), 200)
    try:
        for kind in ("warm", "cold"):
            with open_runner(tmp_path, kind) as engine:
                assert attempt(engine, "os.write(200, b'x')") == "refused"
                assert attempt(engine, "os.write(2, b'x')") == "done"
    finally:
        os.close(inherited)
