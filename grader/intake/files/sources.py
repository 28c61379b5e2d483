"""What a source file's text says about its part in a program. Patterns, since the text may not parse."""

import re
from collections.abc import Iterable
from functools import cached_property

from grader.base import File, parse_quietly
from grader.base.notebook_scripts import is_notebook_script
from grader.intake.files.names import earlier_stems, stem
from grader.intake.files.notebooks import is_named_as_notebook
from grader.model import Course, Language, Program, decoded_program, language_of

C_FAMILY = ("c", "cpp")
_C_NOISE = r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?"""
_C_FUNCTION = (
    r"(?<![\w~:])((?:\w+::){0,5})(operator\s*(?:\(\)|[^\w\s(]+)|~?\w+)\s*\(((?:[^;{}()]|\([^;{}()]*\)){0,500})\)"
    r"\s*(?:(?:const|noexcept)\s*)*(?::[^;{}:][^;{}]{0,500})?\{"
)
_C_KEYWORDS = frozenset(("if", "for", "while", "switch", "catch"))
_PYTHON_IMPORT = r"(?m)(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import\b|import[ \t]+([^\n;#]+))"


def text_of(data: bytes) -> str:
    """Good enough to search for names in a file that may never become part of a program."""
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, "replace").replace("\r", "\n")


class SourceFile:
    """A file in one of the course's languages. It is read at most once, and only if need be."""

    def __init__(self, file: File, language: Language, extension: str) -> None:
        self.file = file
        self.language = language
        self.extension = extension
        name = file.name.removesuffix(".txt").removesuffix(".TXT")
        self.stem = name[: -len(extension)] if name.lower().endswith(extension) else stem(file.name)
        self.stem = stem(file.name) if is_named_as_notebook(name) else self.stem.removesuffix(extension)

    @property
    def module(self) -> str:
        """The name that other files know it by."""
        return earlier_stems(self.stem)[-1]

    @property
    def proper_path(self) -> str:
        return self.file.folder + self.stem + self.extension

    @property
    def is_pasted(self) -> bool:
        """Only its text shows that it is a program."""
        return self.extension not in self.file.name.lower() and not is_named_as_notebook(self.file.name)

    @property
    def is_notebook(self) -> bool:
        return is_notebook_script(self.data)

    @cached_property
    def data(self) -> bytes:
        return self.file.read()

    @cached_property
    def text(self) -> str:
        return text_of(self.data)

    @cached_property
    def code(self) -> str:
        """Of a language with C's comments and strings, without them."""
        return re.sub(_C_NOISE, " ", self.text, flags=re.DOTALL)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.text))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The names that may stand for something in another file."""
        if self.language.id != "python":
            return frozenset(re.findall(r"\w+", self.code))
        imported = ",".join(map("".join, re.findall(_PYTHON_IMPORT, re.sub(r"\\\n+", " ", self.text))))
        loaded = re.findall(r"""(?:import_module|__import__|run_module)\(\s*["'](\w+)""", self.text)
        run = re.findall(r"""\b(\w+)\.py["']""", self.text)
        return frozenset([*re.findall(r"(?:^|,)[\s.]*(\w+)", imported), *loaded, *run])

    @cached_property
    def defines(self) -> frozenset[str]:
        """Of a compiled language: the names by which another file would use this one."""
        return frozenset(name for signature in self.signatures for name in signature[:2] if name)

    @cached_property
    def signatures(self) -> frozenset[tuple[str, ...]]:
        """What no two files of a program may both define: a class or a function's owner, name and types."""
        if self.language.id == "java":
            return frozenset(zip(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", self.code)))
        return frozenset(
            (
                owner[:-2].rpartition(":")[2],
                name,
                re.sub(r"(?<=[\w&*>])\s*\b\w+\s*(?=,|$)|\s", "", types) if self.language.id == "cpp" else "",
            )
            for owner, name, types in re.findall(_C_FUNCTION, self.code)
            if name not in _C_KEYWORDS
        )

    def links_with(self, entry: "SourceFile") -> bool:
        """Whether it could be compiled together with that main file."""
        if entry.language.id in ("python", "javascript") or (self.is_pasted and not entry.is_pasted):
            return False
        if self.language.id not in C_FAMILY:
            return self.language == entry.language
        # A helper's trial `main` may be switched off.
        is_helper = not self.can_start or re.search(r"#\s*if[^#]*\bmain\s*\(", self.code)
        return entry.language.id in (self.language.id, "cpp") and bool(is_helper)

    @cached_property
    def can_start(self) -> bool:
        """False for a file that only defines things for other files."""
        if self.language.id in (*C_FAMILY, "java"):
            return bool(re.search(r"\bmain\s*\(", self.code))
        if self.language.id == "python":
            return bool(re.search(r"(?m)^(?!(?:def|class|import|from|async)\b)[^\W\d][^\n#]*[(:]", self.text))
        if self.language.id == "javascript":
            return bool(re.search(r"console\.|process\.std|require\(|\bimport\b", self.code))
        return True


def as_source(file: File, languages: Iterable[Language]) -> SourceFile | None:
    """Sees through the `.txt` that Notepad adds, and capital letters. A notebook must be converted."""
    name = ".py" if is_named_as_notebook(file.name) else file.name.lower().removesuffix(".txt")
    language = None if file.refusal else language_of(name, languages)
    if language is None:
        return None
    return SourceFile(file, language, next(ending for ending in language.extensions if name.endswith(ending)))


def guess_extension(text: str) -> str | None:
    """Of a program that came without a telling name. `None` unless it clearly is one."""
    if re.search(r"(?m)^[ \t]*#[ \t]*include\b", text) and re.search(r"\bmain\s*\(", text):
        return ".cpp" if re.search(r"<\w+>|std::|using namespace|bits/", text) else ".c"
    if re.search(r"\bvoid\s+main\s*\(\s*(final\s+)?String\b", text):
        return ".java"
    if re.search(r"\bconsole\.log\(|\bprocess\.stdout\b", text):
        return ".js"
    return (
        ".py" if re.search(r"\bprint\s*\(|\bsys\.stdout\b|\bdef \w+\(", text) and _is_python(text) else None
    )


def _is_python(text: str) -> bool:
    """An editor may have eaten the indentation; that must lead to a review, not to a syntax error."""
    try:
        return len(text) < 100_000 and bool(parse_quietly(text).body)
    except SyntaxError:
        return False


def in_utf8(program: Program, course: Course) -> Program:
    """The last step of taking a program in."""
    return decoded_program(
        program.language, program.entry, program.files, course.legacy_encoding, program.spare
    )
