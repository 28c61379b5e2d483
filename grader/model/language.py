"""Programming languages, as data. `grader.yaml` can change these or add others."""

import re
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    """How to build and start a program.

    Commands may hold `{sources}` (every file of the language), `{entry}` (the main file),
    `{main_class}` (Java's), `{binary}` (a name for the built program) and `{memory}` (the limit, MiB).
    """

    id: str
    name: str
    extensions: tuple[str, ...]
    run: tuple[str, ...]
    compile: tuple[str, ...] = ()
    install: str = ""
    time_factor: float = 1.0
    runtime_memory: int = 0
    """MiB that a virtual machine needs beside the program's heap. Such machines get no address limit."""
    sample: str = ""
    """A program that prints `ok`. If it fails, the toolchain is at fault and not the students."""


PYTHON = Language("python", "Python", (".py",), run=("python", "{entry}"), sample='input("?")\nprint("ok")\n')

BUILT_IN_LANGUAGES = (
    PYTHON,
    Language(
        "c",
        "C",
        (".c",),
        compile=("gcc", "-std=gnu17", "-O2", "-o", "{binary}", "{sources}", "-lm"),
        run=("{binary}",),
        install="GCC (Debian and Ubuntu: apt install gcc; Windows: MSYS2)",
        sample='#include <stdio.h>\nint main(void) { return puts("ok") < 0; }\n',
    ),
    Language(
        "cpp",
        "C++",
        (".cpp", ".cc", ".cxx"),
        compile=("g++", "-std=gnu++20", "-O2", "-o", "{binary}", "{sources}"),
        run=("{binary}",),
        install="GCC's C++ compiler (Debian and Ubuntu: apt install g++; Windows: MSYS2)",
        sample='#include <cstdio>\nint main() { return std::puts("ok") < 0; }\n',
    ),
    Language(
        "java",
        "Java",
        (".java",),
        compile=(
            *("javac", "-J-Xmx{memory}m", "-J-XX:+UseSerialGC", "-J-XX:-UsePerfData"),
            *("-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-proc:none", "-d", ".", "{sources}"),
        ),
        run=(
            *("java", "-Xmx{memory}m", "-Xss64m", "-XX:+UseSerialGC", "-XX:-UsePerfData"),
            *("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.language=en"),
            *("-Duser.country=US", "-Djava.io.tmpdir=.", "-cp", ".", "{main_class}"),
        ),
        install="a Java Development Kit (Debian and Ubuntu: apt install default-jdk; others: adoptium.net)",
        time_factor=2.0,
        runtime_memory=192,
        sample='public class Sample { public static void main(String[] a) { System.out.println("ok"); } }\n',
    ),
    Language(
        "javascript",
        "JavaScript",
        (".js", ".mjs", ".cjs"),
        compile=("node", "--check", "{entry}"),
        run=("node", "--max-old-space-size={memory}", "{entry}"),
        install="Node.js (Debian and Ubuntu: apt install nodejs; others: nodejs.org)",
        runtime_memory=128,
        sample='console.log("ok");\n',
    ),
)


def language_of(file_name: str, languages: Iterable[Language]) -> Language | None:
    """A notebook is taken in as Python."""
    lowered = re.sub(r"\.ipynb$", ".py", file_name.lower())
    return next((language for language in languages if lowered.endswith(language.extensions)), None)
