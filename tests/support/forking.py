"""Runs `python -m grader` as a fork of a process that has done the imports, most of a short command."""

import functools
import json
import os
import queue
import runpy
import signal
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PRELOADED = ("bundle", "check", "grade", "show", "validate")


@functools.cache
def _idle_parents(read_at_start):
    return queue.SimpleQueue()


def run_forked(arguments, folder, environment, timeout):
    """As `subprocess.run` with captured text. Each parent ends when its input does, with the tests."""
    idle = _idle_parents(
        frozenset(each for each in environment.items() if each[0].startswith(("PYTHON", "L")))
    )
    try:
        parent = idle.get_nowait()
    except queue.Empty:
        command = [sys.executable, "-c", f"import runpy; runpy.run_path({__file__!r})['serve']()"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        parent = subprocess.Popen(command, cwd=folder, env=environment, **pipes)
    with tempfile.TemporaryDirectory() as scratch:
        streams = [os.devnull, f"{scratch}/out", f"{scratch}/err"]
        print(
            json.dumps([arguments, str(folder), environment, timeout, streams]), file=parent.stdin, flush=True
        )
        status = int(parent.stdout.readline())
        said = [Path(name).read_text("utf-8", "replace") for name in streams[1:]]
    idle.put(parent)
    if status == -signal.SIGALRM:
        raise subprocess.TimeoutExpired(arguments, timeout, *said)
    return subprocess.CompletedProcess(arguments, status, *said)


def serve():
    for name in PRELOADED:
        import_module(f"grader.cli.commands.{name}")
    os.chdir("/")
    for line in sys.stdin:
        if child := os.fork():
            print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
            continue
        sys.argv[1:], folder, environment, timeout, streams = json.loads(line)
        os.chdir(folder)
        sys.path[0] = folder
        os.environ.clear()
        os.environ.update(environment)
        for number, name in enumerate(streams):
            descriptor = os.open(name, os.O_RDWR | os.O_CREAT | os.O_APPEND)
            os.dup2(descriptor, number)
            os.close(descriptor)
        signal.setitimer(signal.ITIMER_REAL, timeout)
        runpy.run_module("grader", run_name="__main__", alter_sys=True)
        return
