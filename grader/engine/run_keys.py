"""Names a run by everything that can change it."""

from __future__ import annotations

import os
from _blake2 import blake2b  # `hashlib` has the same one, but loads OpenSSL first.
from collections.abc import Iterable, Mapping

import grader.running
from grader.engine.toolchains import Toolchains
from grader.model.program import Program
from grader.model.run import Job
from grader.running.setting import Setting
from grader.running.toolchain import file_stamps


class RunKeys:
    def __init__(self, setting: Setting, toolchains: Toolchains) -> None:
        self.toolchains = toolchains
        stamps = file_stamps(files_under(setting.readable))
        self.surroundings = digest(repr((setting.host, setting.warm, stamps)).encode(), *runner_sources())
        self.fingerprints: dict[object, bytes] = {}
        self.last_program: Program | None = None
        self.last_digest = b""

    def of(self, job: Job) -> bytes:
        # Every field but these three, so that a new one cannot be forgotten.
        rest = {name: value for name, value in vars(job).items() if name not in ("program", "stdin", "files")}
        return digest(self.of_program(job.program), job.stdin, repr(rest).encode(), *named_parts(job.files))

    def of_program(self, program: Program) -> bytes:
        if program is not self.last_program:
            language = program.language
            if language not in self.fingerprints:
                self.fingerprints[language] = (
                    repr(language) + self.toolchains.of(language).fingerprint
                ).encode()
            parts = (self.fingerprints[language], os.fsencode(program.entry), *named_parts(program.files))
            self.last_program, self.last_digest = program, digest(self.surroundings, *parts)
        return self.last_digest


def digest(*parts: bytes) -> bytes:
    hasher = blake2b(repr(list(map(len, parts))).encode(), digest_size=20)
    for part in parts:
        hasher.update(part)
    return hasher.digest()


def named_parts(files: Mapping[str, bytes]) -> list[bytes]:
    return [part for name in sorted(files) for part in (ascii(name).encode(), files[name])]


def runner_sources() -> Iterable[bytes]:
    """A mended runner must not serve the old one's results."""
    for path in files_under(grader.running.__path__):
        if path.endswith(".py"):
            with open(path, "rb", buffering=0) as file:
                yield file.read()


def files_under(roots: Iterable[str]) -> list[str]:
    found = []
    for root in roots:
        found += [root] if os.path.isfile(root) else []
        for folder, subfolders, names in os.walk(root):
            subfolders[:] = [name for name in subfolders if name != "__pycache__"]
            found += [os.path.join(folder, name) for name in names]
    return sorted(found)
