"""Doubtful time-outs, with programs that are slow only the first time that they run."""

import pytest

from grader.model.run import Stop

from support.engines import job, linux_only, open_engine

pytestmark = linux_only

SLOW_ONCE = """\
import os, time
log = {log!r}
is_first = not os.path.exists(log)
open(log, 'a').write('.')
if is_first:
    {delay}
"""
BUSY_UNTIL = "while time.process_time() < {}: pass"


@pytest.mark.parametrize(
    ("delay", "stop", "attempts"),
    [
        (BUSY_UNTIL.format(0.55), None, 2),
        ("time.sleep(9)", None, 2),
        (BUSY_UNTIL.format(9), Stop.CPU_TIME, 1),
    ],
    ids=["just over", "stalled", "far over"],
)
def test_only_a_doubtful_time_out_is_rerun(tmp_path, delay, stop, attempts):
    log = tmp_path / "log"
    with open_engine(tmp_path, confined=False) as engine:
        [run] = engine.run_all([job(SLOW_ONCE.format(log=str(log), delay=delay), time=0.5)])
    assert (run.stop, len(log.read_text())) == (stop, attempts)


def test_a_program_that_kills_its_server_is_not_judged_and_harms_nobody(tmp_path):
    killer = job("import os, time\nos.kill(os.getppid(), 9)\ntime.sleep(1)")
    with open_engine(tmp_path, confined=False, jobs=1, cache=True) as engine:
        lost, next_run = engine.run_all([killer, job("print(1)")])
        assert engine.cache.get(engine.keys.of(killer)) is None
    assert lost.failure
    assert next_run.stdout == b"1\n"
