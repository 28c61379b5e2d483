"""The rules that runners hand to their children."""

from __future__ import annotations

import os

from grader.model.run import Job
from grader.running.launch import HARNESS
from grader.running.linux.landlock import SCOPE_ABI, make_ruleset
from grader.running.linux.readable_paths import readable_paths
from grader.running.linux.seccomp import child_filter, shared_filter
from grader.running.setting import Setting
from grader.running.toolchain import Toolchain


class Policy:
    """The part that is the same for every slot, worked out once."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        machine, abi = setting.host.seccomp_machine, setting.host.landlock_abi
        self.shared_filter = shared_filter(machine, abi) if machine else b""
        self.child_filters = {
            may_fork: child_filter(machine, may_fork=may_fork, signals_are_scoped=abi >= SCOPE_ABI)
            for may_fork in (False, True)
            if machine
        }
        self.paths: dict[str, tuple[list[str], list[str]]] = {}

    def filter_for(self, job: Job) -> bytes:
        return self.child_filters.get(job.limits.processes > 1, b"")

    def paths_for(self, language: str, toolchain: Toolchain, scratch: str) -> tuple[list[str], list[str]]:
        """Those that may be read, and those that may only be listed."""
        if language not in self.paths:
            libraries = (*toolchain.libraries, HARNESS, *self.setting.readable)
            private = (*self.setting.private, os.path.expanduser("~"), scratch)
            readable = readable_paths(toolchain.prefixes, libraries, private)
            # Python lists a folder to import from it, even one that is readable only in part.
            listable = {os.path.realpath(path) for path in toolchain.libraries}.difference(private)
            self.paths[language] = readable, sorted(listable.intersection(map(os.path.dirname, readable)))
        return self.paths[language]


class Rulesets:
    """One slot's Landlock rulesets, by language."""

    def __init__(self, policy: Policy, directory: str) -> None:
        self.policy = policy
        self.directory = directory
        self.rulesets: dict[str, int] = {}

    def of(self, job: Job, toolchain: Toolchain) -> int | None:
        abi, language = self.policy.setting.host.landlock_abi, job.program.language.id
        if abi and language not in self.rulesets:
            paths = self.policy.paths_for(language, toolchain, os.path.dirname(self.directory))
            self.rulesets[language] = make_ruleset(abi, *paths, self.directory)
        return self.rulesets.get(language)

    def close(self) -> None:
        while self.rulesets:
            os.close(self.rulesets.popitem()[1])
