"""The rules that runners hand to their children."""

import os
from typing import NamedTuple

from grader.model import Job
from grader.running.backend import RunnerConfig
from grader.running.backends.linux.landlock import SCOPE_ABI, make_ruleset
from grader.running.backends.linux.readable_paths import readable_paths
from grader.running.backends.linux.seccomp import child_filter, shared_filter
from grader.running.harness.loading import harness_folders
from grader.running.languages.launch import HARNESS
from grader.running.languages.toolchain import Toolchain


class KernelFeatures(NamedTuple):
    landlock_abi: int = 0
    seccomp_machine: str = ""
    """The architecture to filter system calls for; empty where we cannot."""


class Policy:
    """The part that is the same for every slot, worked out once."""

    def __init__(self, config: RunnerConfig, offered: KernelFeatures) -> None:
        self.config = config
        self.offered = offered
        abi, machine = offered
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
            libraries = (*toolchain.libraries, HARNESS, *harness_folders().values(), *self.config.readable)
            private = (*self.config.private, os.path.expanduser("~"), scratch)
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
        abi, language = self.policy.offered.landlock_abi, job.program.language.id
        if abi and language not in self.rulesets:
            paths = self.policy.paths_for(language, toolchain, os.path.dirname(self.directory))
            self.rulesets[language] = make_ruleset(abi, *paths, self.directory)
        return self.rulesets.get(language)

    def forget(self, job: Job) -> None:
        if (ruleset := self.rulesets.pop(job.program.language.id, None)) is not None:
            os.close(ruleset)

    def close(self) -> None:
        while self.rulesets:
            os.close(self.rulesets.popitem()[1])
