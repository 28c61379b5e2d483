"""What a child does to itself before the program starts. Prepared in the server, once for many children."""

from __future__ import annotations

import os
import resource
import struct

from .protocol import OWN_GROUP, OWN_ID

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .kernel import Kernel, Step

PROCESS_ID = struct.Struct("=i")
ID_MARK, GROUP_MARK = PROCESS_ID.pack(OWN_ID), PROCESS_ID.pack(OWN_GROUP)


def steps_to_confine(
    kernel: Kernel | None,
    rlimits: list[tuple[int, int]],
    seccomp_filter: bytes,
    ruleset: int | None,
    opens_own_map: bool,
) -> list[Step]:
    steps: list[Step] = [("its own process group", os.setpgid, (0, 0))]
    steps += [("limits", resource.setrlimit, (kind, (limit, limit))) for kind, limit in rlimits]
    if kernel is None:
        return steps
    steps.append(kernel.dying_with_parent())
    if ruleset is not None:
        if opens_own_map:
            steps.append(("Landlock", kernel.open_own_map, (ruleset,)))
        steps.append(kernel.entering_ruleset(ruleset))
    if ID_MARK in seccomp_filter:
        steps.append(("seccomp", install_own_filter, (kernel, seccomp_filter)))
    elif seccomp_filter:
        steps.append(kernel.installing_filter(seccomp_filter))
    return steps


def install_own_filter(kernel: Kernel, template: bytes) -> object:
    own_id = os.getpid()
    instructions = template.replace(ID_MARK, PROCESS_ID.pack(own_id))
    _, install, arguments = kernel.installing_filter(
        instructions.replace(GROUP_MARK, PROCESS_ID.pack(-own_id))
    )
    return install(*arguments)


def take_steps(steps: list[Step]) -> None:
    for purpose, function, arguments in steps:
        if function(*arguments) == -1:
            from .kernel import last_error

            raise last_error(purpose)
