"""Each guard, beside a control that shows the same program succeeding without it.

Every target is a file, listener or process that the test made.
"""

import os
import socket
import subprocess
import sys
from types import SimpleNamespace

import pytest

from grader.running import host

from support.engines import linux_only, open_engine, printed, run

pytestmark = linux_only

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
    "read": (host.READING, "open({file!r})"),
    "list": (host.READING, "os.listdir({folder!r})"),
    "read through /proc": (host.READING, "open('/proc/self/root' + {file!r})"),
    "link in": (host.READING, "os.symlink({file!r}, 'link'); open('link')"),
    "append": (host.WRITING, "open({file!r}, 'a').write('x')"),
    "create": (host.WRITING, "open({file!r} + '.new', 'w')"),
    "remove": (host.WRITING, "os.remove({file!r})"),
    "rename": (host.WRITING, "os.rename({file!r}, {file!r} + '.new')"),
    "truncate": (host.WRITING, "os.truncate({file!r}, 0)"),
    "truncate on opening": (host.WRITING, "os.open({file!r}, os.O_ACCMODE | os.O_TRUNC)"),
    "chmod": (host.METADATA, "os.chmod({file!r}, 0o777)"),
    "utime": (host.METADATA, "os.utime({file!r}, (1, 1))"),
    "chown": (host.METADATA, "os.chown({file!r}, os.getuid(), -1)"),
    "tcp": (host.NETWORK, "socket.create_connection({tcp!r}, 1)"),
    "udp": (host.NETWORK, "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp!r})"),
    "unix": (host.NETWORK, "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})"),
    "kill": (host.SIGNALS, "os.kill({process}, 9)"),
    "kill group": (host.SIGNALS, "os.killpg({process}, 9)"),
    "queue a signal": (host.SIGNALS, "call(libc.sigqueue({process}, 9, 0))"),
    "renice": (host.PROCESSES, "os.setpriority(os.PRIO_PROCESS, {process}, 19)"),
    "limit": (host.PROCESSES, "resource.prlimit({process}, resource.RLIMIT_NOFILE, (9, 9))"),
    "environment": (host.TRACING, "open('/proc/{process}/environ').read()"),
    "memory": (host.TRACING, "open('/proc/{process}/mem')"),
    "fork": (host.PROCESSES, "os.fork() or os._exit(0); os.wait()"),
    "spawn": (host.PROCESSES, "os.posix_spawn('/bin/true', ['true'], {{}}); os.wait()"),
    "unmeasured memory": (host.PROCESSES, "call(libc.memfd_create(b'x', 0))"),
}
# Lets any process of this user trace the bystander, whatever the computer's own policy.
BYSTANDER = (
    "import ctypes, sys; ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1)); print(flush=True); input()"
)
MASKS = {
    "this kernel": {},
    "Landlock 1": {"landlock_abi": 1},
    "no Landlock": {"landlock_abi": 0},
    "no seccomp": {"seccomp_machine": ""},
}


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
def full_host():
    probed = host.probe_host()
    if probed.missing_protections and not os.environ.get("GRADER_TESTS_NEED_TOOLS"):
        pytest.skip("this kernel lacks some protections")
    return probed


@pytest.fixture(scope="module")
def engines(full_host, tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    opened = {name: open_engine(folder, full_host._replace(**mask)) for name, mask in MASKS.items()}
    opened |= {"cold": open_engine(folder, warm=False), "control": open_engine(folder, confined=False)}
    yield opened
    for engine in opened.values():
        engine.__exit__(None, None, None)


def attempt(engine, action, **limits):
    return printed(run(engine, ATTEMPT.format(action), **limits)).strip()


@pytest.mark.parametrize("name", ACTIONS)
def test_what_is_promised_is_refused(engines, targets, name):
    protection, action = ACTIONS[name]
    action = action.format(**targets.names)
    assert engines["this kernel"].missing_protections == ()
    for label, engine in engines.items():
        if protection not in engine.missing_protections:
            assert attempt(engine, action) == "refused", label
    assert targets.file.read_text() == "kept"
    assert targets.bystander.poll() is None
    assert attempt(engines["control"], action, processes=2) == "done"


def test_missing_protections_are_said_in_one_line(engines):
    for engine in engines.values():
        engine.warn_of_missing_protections()
    assert engines["this kernel"].warnings == engines["Landlock 1"].warnings == []
    [warning] = engines["no Landlock"].warnings
    assert host.READING in warning
    assert host.NETWORK not in warning
    assert host.NETWORK in engines["no seccomp"].warnings[0]


def test_a_program_may_signal_itself_on_any_kernel(engines):
    source = "import os, signal\nsignal.signal(10, lambda *_: print('got'))\n"
    source += "os.kill(os.getpid(), 10)\nsignal.raise_signal(10)"
    assert {printed(run(engine, source)) for engine in engines.values()} == {"got\ngot\n"}


def test_allowed_processes_cannot_leave_their_group(engines):
    action = "os.fork() and (os.wait(), os._exit(0)); os.setsid()"
    flushed = "sys.stdout.reconfigure(line_buffering=True); " + action
    assert attempt(engines["this kernel"], flushed, processes=2) == "refused"
    assert attempt(engines["control"], flushed, processes=2) == "done"


def test_the_environment_is_not_passed_on(tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "s3cret")
    for warm in (True, False):
        with open_engine(tmp_path, warm=warm) as engine:
            environment = printed(run(engine, "import os\nprint(os.environ)"))
        assert "PYTHONHASHSEED" in environment
        assert "s3cret" not in environment


def test_a_course_under_a_readable_folder_stays_private(full_host, course, tmp_path):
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
    with open_engine(tmp_path, jobs=1) as engine:
        source = f"import os\nprint(input()[::-1], os.getppid(), os.getcwd())  # {secrets[0]}"
        _, server, directory = printed(run(engine, source, secrets[1].encode(), args=(secrets[2],))).split()
        memory = b""
        with open(f"/proc/{server}/maps") as maps, open(f"/proc/{server}/mem", "rb", buffering=0) as file:
            for start, end in (line.split()[0].split("-") for line in maps if " rw" in line):
                file.seek(int(start, 16))
                memory += file.read(int(end, 16) - int(start, 16))
    assert directory.encode() in memory
    assert not [secret for secret in (*secrets, secrets[1][::-1]) if secret.encode() in memory]


def test_a_failure_to_confine_is_ours_and_nothing_runs(full_host, tmp_path):
    """Landlock takes 16 layers, so a grader under 16 has none left for its programs."""
    trace = tmp_path / "ran"
    script = f"""
import os, pathlib, struct
from grader.running.server.kernel import Kernel
from grader.running.server.rules import take_steps
from support.engines import job, open_engine
kernel = Kernel()
kernel.drop_privileges()
make_block_devices = struct.pack("=Q", 1 << 11)
for _ in range(16):
    take_steps([kernel.entering_ruleset(kernel.syscall("", 444, make_block_devices, 8))])
with open_engine(pathlib.Path({str(tmp_path)!r})) as engine:
    print(engine.run_all([job("open({str(trace)!r}, 'w')")])[0].failure)
"""
    tests = os.path.dirname(os.path.dirname(__file__))
    finished = subprocess.run([sys.executable, "-c", script], cwd=tests, capture_output=True, text=True)
    assert "Landlock" in finished.stdout, finished.stderr
    assert not trace.exists()


def test_doctor_reports_what_it_finds(full_host, course):
    assert "MISSING  using the network" in course.grader("doctor", "--unconfined").stdout
    assert "MISSING" not in course.grader("doctor").stdout.partition("kept from")[2]


def test_a_file_that_the_grader_inherited_is_closed_to_programs(tmp_path):
    with open(tmp_path / "notes.txt", "w") as file:
        inherited = os.dup2(file.fileno(), 200)
    try:
        for warm in (True, False):
            with open_engine(tmp_path, warm=warm) as engine:
                assert attempt(engine, "os.write(200, b'x')") == "refused"
                assert attempt(engine, "os.write(2, b'x')") == "done"
    finally:
        os.close(inherited)
