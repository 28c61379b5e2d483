import codecs

import pytest

from grader.judging.admission import admit
from grader.judging.text_files import decode_text
from grader.model.exercise import Case, Exercise
from grader.model.language import BUILT_IN_LANGUAGES
from grader.model.program import Program
from grader.model.results import Status, Verdict

from support.judged import python_program

SOURCE = 'word = "żółć ąś"\r\n'
CASES = (Case("a", output=""), Case("b", output=""))
C = next(language for language in BUILT_IN_LANGUAGES if language.id == "c")
C_PROGRAM = Program(C, "task.c", {"task.c": b"int main() {}"})


def admitted(program, **settings):
    return admit(Exercise("task", settings.pop("cases", CASES), **settings), program, "cp1250")


def word_in(source):
    namespace = {}
    exec(compile(source, "task.py", "exec"), namespace)
    return namespace["word"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1250"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode_text(SOURCE.encode(encoding), "cp1250") == (SOURCE, encoding, encoding == "cp1250")


def test_damaged_text_still_reads():
    assert decode_text(b"a\x81", "cp1250").text == "a\ufffd"
    assert decode_text(codecs.BOM_UTF16_BE + b"\0a\0", "cp1250").text == "a\ufffd"


@pytest.mark.parametrize(
    ("first_lines", "encoding", "python_reads_it"),
    [
        ("", "utf-8", True),
        ("", "utf-8-sig", True),
        ("# coding: utf-8\n", "utf-8-sig", True),
        ("# -*- coding: utf-8-unix -*-\n", "utf-8", True),
        ("# -*- coding: cp1250 -*-\r\n", "cp1250", True),
        ("#!/usr/bin/python\n# coding=iso-8859-2\n", "iso-8859-2", True),
        ("x = 1\n# coding: iso-8859-2\n", "utf-8", True),
        ("", "cp1250", False),
        ("", "utf-16", False),
        ("# coding: utf-8\n", "cp1250", False),
        ("# coding: cp1250\n", "utf-16", False),
        ("# coding: cp1250\n", "utf-8-sig", False),
        ("# coding: ascii\n", "utf-8", False),
        ("# Huffman coding: task 3\n", "utf-8", False),
        ("# coding: rot13\n", "utf-8", False),
    ],
)
def test_sources_become_utf8_with_a_note_where_python_would_refuse_them(
    first_lines, encoding, python_reads_it
):
    program = python_program((first_lines + SOURCE).encode(encoding))
    lenient, strict = admitted(program), admitted(program, strict=True)
    assert lenient.result is None and word_in(lenient.program.source) == "żółć ąś"
    assert "żółć" in lenient.program.source.decode()
    assert bool(lenient.notes) is not python_reads_it
    verdicts = strict.result and [case.verdict for case in strict.result.cases]
    assert verdicts == (None if python_reads_it else [Verdict.COMPILE_ERROR] * 2)


def test_sibling_sources_are_converted_and_data_is_not():
    legacy = SOURCE.encode("cp1250")
    admission = admitted(Program(C, "task.c", {"task.c": b"", "words.h": legacy, "data.txt": legacy}))
    assert admission.program.files == {"task.c": b"", "words.h": SOURCE.encode(), "data.txt": legacy}
    assert "words.h" in str(admission.notes[0])


def test_strict_does_not_fail_a_program_for_a_file_that_it_may_never_import():
    program = python_program("print(1)", draft=SOURCE.encode("cp1250"))
    assert admitted(program, strict=True) == (program, (), None)


@pytest.mark.parametrize("settings", [{"languages": ("python",)}, {"cases": (Case("a", call="f()"),)}])
def test_a_language_that_is_not_allowed_breaks_a_rule(settings):
    result = admitted(C_PROGRAM, **settings).result
    assert (result.score, result.cases[0].verdict) == (0, Verdict.RULE_VIOLATION)
    assert str(result.cases[0].message) == "This exercise does not accept C. It accepts: Python."


def test_rules_that_cannot_be_checked_go_to_the_teacher():
    result = admitted(C_PROGRAM, forbid=("qsort",)).result
    assert (result.status, result.score) == (Status.NEEDS_REVIEW, None)
    assert "only in Python" in str(result.notes[0])
