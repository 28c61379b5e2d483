"""Names a run by everything that can change it."""

import os
from collections.abc import Mapping
from functools import cached_property
from hashlib import blake2b

from grader.model import PYTHON, Job, Program
from grader.running import (
    Backend,
    Toolchains,
    file_stamps,
    files_under,
    may_import_packages,
    package_stamps,
    runner_sources,
)


class RunKeys:
    def __init__(self, backend: Backend, toolchains: Toolchains) -> None:
        self.toolchains = toolchains
        stamps = file_stamps(files_under(backend.config.readable))
        self.surroundings = digest(repr((backend.fingerprint, stamps)).encode(), *runner_sources())
        self.fingerprints: dict[object, bytes] = {}
        self.last_program: Program | None = None
        self.last_digest = b""

    def of(self, job: Job) -> bytes:
        # Every field but these three, so that a new one cannot be forgotten.
        rest = {name: value for name, value in vars(job).items() if name not in ("program", "stdin", "files")}
        program = self.of_program(job.program)
        if job.packages:
            program += self.packages
        elif job.files or job.request:
            program += self.of_packages(job.program, job.files, *map(str.encode, job.request))
        return digest(program, job.stdin, repr(rest).encode(), *named_parts(job.files))

    def of_program(self, program: Program) -> bytes:
        if program is not self.last_program:
            language = program.language
            if language not in self.fingerprints:
                self.fingerprints[language] = (
                    repr(language) + self.toolchains.of(language).fingerprint
                ).encode()
            parts = (self.fingerprints[language], os.fsencode(program.entry), *named_parts(program.files))
            packages = self.of_packages(program, program.files)
            self.last_program, self.last_digest = program, digest(self.surroundings, packages, *parts)
        return self.last_digest

    def of_packages(self, program: Program, files: Mapping[str, bytes], *code: bytes) -> bytes:
        sources = [*code, *(files[name] for name in files if name == program.entry or name.endswith(".py"))]
        is_python = program.language.id == PYTHON.id
        return self.packages if is_python and may_import_packages(sources, program.files) else b""

    @cached_property
    def packages(self) -> bytes:
        return digest(ascii(package_stamps(self.toolchains.of(PYTHON))).encode())


def digest(*parts: bytes) -> bytes:
    hasher = blake2b(repr(list(map(len, parts))).encode(), digest_size=20)
    for part in parts:
        hasher.update(part)
    return hasher.digest()


def named_parts(files: Mapping[str, bytes]) -> list[bytes]:
    return [part for name in sorted(files) for part in (ascii(name).encode(), files[name])]
