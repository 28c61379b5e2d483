"""The options that say how programs are run, gathered into one argument."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import click

from grader.engine.options import RunOptions


def run_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command a `RunOptions` as `options`."""

    @click.option("-j", "--jobs", type=click.IntRange(1, 256), metavar="N", help="Programs at once.")
    @click.option("--no-cache", is_flag=True, help="Run everything afresh, and store nothing.")
    @click.option("--python", metavar="PATH", help="The interpreter for Python programs.")
    @click.option("--runner", type=click.Choice(["warm", "cold"]), help="cold: a new interpreter per case.")
    @click.option("--unconfined", is_flag=True, help="Give programs all your rights. Trusted code only.")
    @functools.wraps(command)
    def gather(
        jobs: int | None,
        no_cache: bool,
        python: str | None,
        runner: str | None,
        unconfined: bool,
        **rest: Any,
    ) -> None:
        options = RunOptions(
            jobs=jobs, cache=not no_cache, python=python, warm=runner != "cold", confined=not unconfined
        )
        command(options=options, **rest)

    return gather
