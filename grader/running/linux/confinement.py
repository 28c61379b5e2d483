"""The rules that one runner hands to each of its children."""

from __future__ import annotations

import os

from grader.model.run import Job
from grader.running.launch import HARNESS
from grader.running.linux.landlock import SCOPE_ABI, make_ruleset
from grader.running.linux.readable_paths import readable_paths
from grader.running.linux.seccomp import child_filter
from grader.running.setting import Setting
from grader.running.toolchain import Toolchain


class Confinement:
    def __init__(self, setting: Setting, directory: str) -> None:
        self.setting = setting
        self.directory = directory
        self.rulesets: dict[str, int] = {}
        host = setting.host
        self.filters = {
            may_fork: child_filter(
                host.seccomp_machine, may_fork=may_fork, signals_are_scoped=host.landlock_abi >= SCOPE_ABI
            )
            for may_fork in (False, True)
            if host.seccomp_machine
        }

    def filter_for(self, job: Job) -> bytes:
        return self.filters.get(job.limits.processes > 1, b"")

    def ruleset_for(self, job: Job, toolchain: Toolchain) -> int | None:
        setting, language = self.setting, job.program.language.id
        if setting.host.landlock_abi and language not in self.rulesets:
            libraries = (*toolchain.libraries, HARNESS, *setting.readable)
            private = (*setting.private, os.path.expanduser("~"), os.path.dirname(self.directory))
            readable = readable_paths(toolchain.prefixes, libraries, private)
            # Python lists a folder to import from it, even one that is readable only in part.
            listable = {os.path.realpath(path) for path in toolchain.libraries}.difference(private)
            split = [path for path in listable if any(os.path.dirname(part) == path for part in readable)]
            self.rulesets[language] = make_ruleset(setting.host.landlock_abi, readable, split, self.directory)
        return self.rulesets.get(language)

    def close(self) -> None:
        while self.rulesets:
            os.close(self.rulesets.popitem()[1])
