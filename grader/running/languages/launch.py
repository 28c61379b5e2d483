"""Turns a job into files, a command line and an environment."""

import marshal
import os
import re
import sys
from collections.abc import Mapping
from typing import NamedTuple

from grader.base.java_source import main_class, with_proper_names
from grader.model import HEADERS, PYTHON, Job, Program
from grader.running.harness.loading import LENT_PACKAGES
from grader.running.languages.toolchain import Toolchain

HARNESS = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "harness")
STARTUP = os.path.join(HARNESS, "startup")
BINARY = "grader-program.exe" if sys.platform == "win32" else "grader-program"
# Read by any Python that we support.
_MARSHAL_VERSION = 4
CALL_FILE = ".grader-call"
NODE_START_FILE = ".grader-start.cjs"
# Node queues what a full pipe refuses, and `process.exit()` drops the queue. A terminal never does that.
NODE_START = b"for (const {_handle: it} of [process.stdout, process.stderr]) it && it.setBlocking(true)"


class Launch(NamedTuple):
    files: Mapping[str, bytes]
    argv: list[str]
    environment: dict[str, str] | None
    """`None` for a warm run, which has the server's."""
    chance: str = ""
    """Of a warm run."""
    imports: tuple[str, ...] = ()
    """What is imported before the program starts."""


def warm_launch(job: Job, toolchain: Toolchain) -> Launch:
    files, argv = {**job.program.files, **job.files}, [job.program.entry, *job.args]
    return Launch(files, argv, None, job.chance, _first_imports(job, toolchain))


def _first_imports(job: Job, toolchain: Toolchain) -> tuple[str, ...]:
    if not job.packages:
        return ()
    from grader.running.languages.imports import imports_of

    return imports_of(job, toolchain).names


def cold_launch(job: Job, toolchain: Toolchain, directory: str) -> Launch:
    program = job.program
    files = {**program.files, **job.files}
    environment = clean_environment(toolchain, directory, job.hash_seed)
    if program.language.id != PYTHON.id:
        return other_language_launch(job, toolchain, directory, files, environment)
    script = [as_argument(program.entry)]
    if job.chance:
        environment["GRADER_CHANCE"] = job.chance
    if imports := _first_imports(job, toolchain):
        from grader.running.languages.imports import font_files

        files |= font_files(imports, toolchain)
        environment["GRADER_IMPORTS"] = "\n".join([program.entry, *imports])
    if job.harness:
        files[CALL_FILE] = marshal.dumps((job.harness, job.request), _MARSHAL_VERSION)
        script = [os.path.join(STARTUP, "grader_kind.py"), *script, CALL_FILE]
    elif program.is_notebook:
        script = [os.path.join(STARTUP, "grader_notebook.py"), *script]
    python = toolchain.executables[PYTHON.run[0]]
    return Launch(files, [python, *script, *job.args], environment | {"PYTHONPATH": STARTUP}, imports=imports)


def other_language_launch(
    job: Job, toolchain: Toolchain, directory: str, files: dict[str, bytes], environment: dict[str, str]
) -> Launch:
    program, language = job.program, job.program.language
    values = {
        "{entry}": as_argument(program.entry),
        "{binary}": os.path.join(directory, BINARY),
        "{memory}": str(job.limits.memory),
    }
    if any("{main_class}" in word for word in language.run):
        values["{main_class}"] = main_class(program.entry, program.source)
        files = with_proper_names(files) if job.is_build else files
    if language.id == "javascript" and not job.is_build:
        files[NODE_START_FILE] = NODE_START
        environment["NODE_OPTIONS"] = f"--require ./{NODE_START_FILE}"
    first, *rest = language.compile if job.is_build else language.run
    argv = [toolchain.executables.get(first) or os.path.join(directory, fill(first, values))]
    for word in rest:
        if word == "{sources}":
            argv += source_arguments(files, program)
        else:
            argv.append(fill(word, values))
    return Launch(files, [*argv, *job.args], environment)


def source_arguments(files: Mapping[str, bytes], program: Program) -> list[str]:
    """Beginners `#include` a .c file, which would define everything twice if it were compiled too."""
    include = rb'(?m)^[ \t]*#[ \t]*include[ \t]*"(?:[^"\n]*/)?([^"/\n]+)"'
    endings = program.language.extensions + ((".c",) if program.language.id == "cpp" else ())
    texts = b"\n".join(files[name] for name in files if name.lower().endswith(endings + HEADERS))
    included = set(re.findall(include, texts))
    # g++ reads a .c file as C++, which hides it from `extern "C"`. Clang takes no C beside a C++ standard.
    is_mixed = program.language.id == "cpp" and b'extern "C"' in texts and sys.platform != "darwin"
    arguments = []
    for name in sorted(name for name in files if name.lower().endswith(endings)):
        if name == program.entry or name.split("/")[-1].encode() not in included:
            is_c = is_mixed and name.endswith(".c")
            arguments += ["-xc", as_argument(name), "-xnone"] if is_c else [as_argument(name)]
    return arguments


def fill(word: str, values: Mapping[str, str]) -> str:
    for placeholder, value in values.items():
        word = word.replace(placeholder, value)
    return word


def as_argument(file_name: str) -> str:
    """A student's file name must not read as an option, or as a file of options."""
    return f"./{file_name}" if file_name.startswith(("-", "@")) else file_name


def clean_environment(toolchain: Toolchain, directory: str, hash_seed: int = 0) -> dict[str, str]:
    """Built from nothing, so that none of the teacher's secrets is in it."""
    folders = [os.path.dirname(path) for path in toolchain.executables.values()]
    environment = {
        **dict.fromkeys(("HOME", "TMPDIR"), directory),
        "USER": "student",
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8",
        "PYTHONHASHSEED": str(hash_seed),
        # Spinning threads in numeric libraries would be charged as the student's CPU time.
        **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1"),
        **dict.fromkeys(("VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS"), "1"),
        # pandas imports pyarrow, if it is there, whose thread would keep the server from forking.
        "JE_ARROW_MALLOC_CONF": "background_thread:false",
        "MPLBACKEND": "Agg",
        # glibc would reserve 64 MiB of addresses for each thread, up to eight times for each processor.
        "MALLOC_ARENA_MAX": "2",
    }
    if toolchain.lent:
        environment[LENT_PACKAGES] = os.pathsep.join(toolchain.lent)
    if toolchain.user_base:
        environment["PYTHONUSERBASE"] = toolchain.user_base
    return environment | {"PATH": os.pathsep.join(dict.fromkeys(folders))}
