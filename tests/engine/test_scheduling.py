"""Doubtful time-outs, with programs that are slow only the first time that they run."""

import pytest

from support.tools import linux_only

pytestmark = linux_only

SLOW_ONCE = """\
import os, time
log = {log!r}
is_first = not os.path.exists(log)
open(log, 'a').write('.')
if is_first:
    {delay}
print(42)
"""
BUSY_UNTIL = "while time.process_time() < {}: pass"


@pytest.mark.parametrize(
    ("delay", "verdict"),
    [
        (BUSY_UNTIL.format(0.55), "passed"),
        ("time.sleep(9)", "passed"),
        (BUSY_UNTIL.format(9), "time_limit"),
    ],
    ids=["just over", "stalled", "far over"],
)
def test_only_a_doubtful_time_out_is_rerun(course, tmp_path, delay, verdict):
    log = tmp_path / "log"
    course.add_doubling(limits={"time": 0.5})
    assert course.verdicts(SLOW_ONCE.format(log=str(log), delay=delay), "--unconfined") == [verdict]
    # One that is far over runs again too, but only to show what it printed.
    assert len(log.read_text()) == 2


def test_a_program_that_kills_its_server_is_not_judged_and_harms_nobody(course, tmp_path):
    spare = tmp_path / "spare the server"
    course.add_doubling()
    killing = "os.kill(os.getppid(), 9); time.sleep(1)"
    course.hand_in(
        "a-killer", f"import os, time\nif not os.path.exists({str(spare)!r}): {killing}\nprint(42)"
    )
    course.hand_in("b-next", "print(42)")
    results = course.results("--unconfined", "-j", 1, status=3)
    assert (results["a-killer"]["score"], results["b-next"]["score"]) == (None, 1)
    # The lost run was not cached.
    spare.touch()
    assert course.results("--unconfined", "-j", 1)["a-killer"]["score"] == 1
