import codecs

import pytest

from support.tables import grade_rows, new_course, row
from support.tools import require_tool

SOURCE = 'word = "żółć ąś"\r\nprint(ascii(word))\r\n'
WORD = {"output": ascii("żółć ąś")}
C_SOURCE = "int main() {}"
SAVED = [
    ("", "utf-8", True),
    ("", "utf-8-sig", True),
    ("# coding: utf-8\n", "utf-8-sig", True),
    ("# -*- coding: utf-8-unix -*-\n", "utf-8", True),
    ("# -*- coding: cp1250 -*-\r\n", "cp1250", True),
    ("#!/usr/bin/python\n# coding=iso-8859-2\n", "iso-8859-2", True),
    ("x = 1\n# coding: iso-8859-2\n", "utf-8", True),
    ("", "cp1250", False),
    ("", "utf-16", False),
    ("", "utf-32", False),
    ("# coding: utf-8\n", "cp1250", False),
    ("# coding: cp1250\n", "utf-16", False),
    ("# coding: cp1250\n", "utf-8-sig", False),
    ("# coding: ascii\n", "utf-8", False),
    ("# Huffman coding: task 3\n", "utf-8", False),
    ("# coding: rot13\n", "utf-8", False),
]

REPLACED = {"output": ascii("a\ufffd")}
DAMAGED = [
    row(b"print(ascii('a\x81'))", REPLACED),
    row(codecs.BOM_UTF16_BE + "print(ascii('a\ud800'))".encode("utf-16-be", "surrogatepass"), REPLACED),
    row(codecs.BOM_UTF16_BE + "print(42) #".encode("utf-16-be") + b"\0"),
]
# A package comes whole, with files that nothing imports.
WITH_DRAFT = row("import lib\nprint(42)", siblings={"lib/draft.py": SOURCE.encode("cp1250")}, strict=True)
NOT_ALLOWED = [
    row(C_SOURCE, extension="c", languages=["python"]),
    row(C_SOURCE, {"call": "f()", "returns": "1"}, extension="c"),
]
UNCHECKABLE = row(C_SOURCE, extension="c", forbid=["qsort"])


def saved(first_lines, encoding, strict):
    shows_itself = "assert 'żółć' in open(__file__, encoding='utf-8').read()\n"
    return row((first_lines + SOURCE + shows_itself).encode(encoding), WORD, WORD, strict=strict)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rows = [saved(lines, encoding, strict) for lines, encoding, _ in SAVED for strict in (False, True)]
    return grade_rows(new_course(tmp_path_factory), [*rows, *DAMAGED, WITH_DRAFT, *NOT_ALLOWED, UNCHECKABLE])


def verdicts(result):
    return [case["verdict"] for case in result["cases"]]


@pytest.mark.parametrize(("first_lines", "encoding", "python_reads_it"), SAVED)
def test_sources_become_utf8_with_a_note_where_python_would_refuse_them(
    results, first_lines, encoding, python_reads_it
):
    lenient, strict = (results[saved(first_lines, encoding, strict)] for strict in (False, True))
    assert verdicts(lenient) == ["passed"] * 2
    assert bool(lenient["notes"]) is not python_reads_it
    assert verdicts(strict) == ["passed" if python_reads_it else "compile_error"] * 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32", "cp1250"])
def test_the_note_names_the_encoding(results, encoding):
    assert f"read as {encoding}" in results[saved("", encoding, False)]["notes"][0].lower()


def test_damaged_text_still_reads(results):
    assert [verdicts(results[each]) for each in DAMAGED] == [["passed"]] * 3


def test_sibling_sources_are_converted_and_data_is_not(course):
    require_tool("gcc")
    source = """#include <stdio.h>
#include "words.h"
int main() { printf("%s %d", WORD, fgetc(fopen("data.txt", "rb"))); }
"""
    files = {"words.h": '#define WORD "żółć"\n'.encode("cp1250"), "data.txt": "ż".encode("cp1250")}
    [result] = grade_rows(
        course, [row(source, {"output": "żółć 191"}, extension="c", siblings=files)]
    ).values()
    assert verdicts(result) == ["passed"]
    assert "words.h" in result["notes"][0]


def test_strict_does_not_fail_a_program_for_a_file_that_it_may_never_import(results):
    assert (verdicts(results[WITH_DRAFT]), results[WITH_DRAFT]["notes"]) == (["passed"], [])


@pytest.mark.parametrize("program", NOT_ALLOWED, ids=["by its key", "by its calls"])
def test_a_language_that_is_not_allowed_breaks_a_rule(results, program):
    result = results[program]
    assert (result["score"], verdicts(result)) == (0, ["rule_violation"])
    assert result["cases"][0]["message"] == "This exercise does not accept C. It accepts: Python."


def test_rules_that_cannot_be_checked_go_to_the_teacher(results):
    result = results[UNCHECKABLE]
    assert (result["status"], result["score"]) == ("needs_review", None)
    assert "only in Python" in result["notes"][0]
