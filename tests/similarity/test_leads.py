from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.analysis.similarity.fingerprints import read_document
from grader.analysis.similarity.leads import Reason, find_leads, first_pairs, join_groups
from grader.analysis.similarity.passages import matching_passages
from grader.analysis.similarity.tokens import tokenise
from grader.model.course import Course
from grader.model.exercise import Exercise
from grader.model.language import BUILT_IN_LANGUAGES, Language
from grader.model.program import Program
from grader.model.submission import Student, Submission

from support.random_programs import file_name, program

LANGUAGES = {language.id: language for language in BUILT_IN_LANGUAGES}


def as_program(source, language="python"):
    if isinstance(source, Program):
        return source
    return Program(LANGUAGES[language], file_name(language), {file_name(language): source.encode()})


def leads_of(sources, language="python", starter=None):
    exercise = Exercise("task", (), starter=starter and as_program(starter, language))
    students = [
        Student(name, name, {"task": Submission(source and as_program(source, language))})
        for name, source in sources.items()
    ]
    return find_leads(Course(Path(), (exercise,)), students, 0.6)


def scores(leads):
    return {(pair.a.student.id, pair.b.student.id): pair.similarity for pair in leads.pairs}


def skipped(leads):
    return {entry.reason: [student.id for student in entry.students] for entry in leads.skipped}


def honest(count, language="python", before=""):
    return {f"s{seed}": before + program(seed, language) for seed in range(count)}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("others", [1, 2, 30])
def test_a_disguised_copy_is_the_only_pair_in_a_class_of_any_size(language, others):
    found = scores(leads_of(honest(others, language) | {"copy": program(0, language, disguise=1)}, language))
    assert list(found) == [("s0", "copy")]
    assert found["s0", "copy"] > 0.95


def test_padding_hides_nothing():
    padded = program(0, disguise=1) + program(99, functions=12)
    assert scores(leads_of(honest(4) | {"copy": padded}))["s0", "copy"] > 0.95


def test_starter_code_makes_no_pair():
    starter = program("starter", functions=12)
    sources = honest(2, before=starter) | {"idle": starter, "idle too": starter}
    assert ("s0", "s1") in scores(leads_of(sources))
    leads = leads_of(sources, starter=starter)
    assert scores(leads) == {}
    assert skipped(leads) == {Reason.SHORT: ["idle", "idle too"]}


def test_what_most_of_the_class_wrote_makes_no_pair_and_hides_none():
    lecture = program("lecture", functions=12)
    sources = honest(8, before=lecture) | {"copy": lecture + program(3, disguise=1)}
    assert list(scores(leads_of(sources))) == [("s3", "copy")]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_whole_copy_is_listed_even_where_the_class_differs_only_in_a_number(language):
    sources = {f"s{number}": program("usual", language) + f"\nlimit = {number}\n" for number in range(29)}
    sources["copy"] = sources["s7"].replace("limit", "bound")
    assert scores(leads_of(sources, language)) == {("s7", "copy"): 1}


def test_short_programs_are_named_and_never_paired():
    leads = leads_of(
        {"a": "print(2 * int(input()))", "b": "print(2 * int(input()))", "c": "# none", "d": None}
    )
    assert scores(leads) == {}
    assert skipped(leads) == {Reason.SHORT: ["a", "b", "c"], Reason.UNCLEAR: ["d"]}


@pytest.mark.parametrize(("size", "others"), [(4, 0), (10, 10), (70, 100)])
def test_a_ring_is_one_group_and_leaves_room_for_another_pair(size, others):
    ring = {f"ring{n:02}": program("ring", disguise=n + 1, functions=6) for n in range(size)}
    pair = {"x": program("x"), "y": program("x", functions=2) + program("y", functions=1)}
    leads = leads_of(ring | honest(others) | pair)
    [(_, members)] = join_groups(leads.pairs).members
    assert [student.id for student in members] == list(ring)
    assert "x" in [pair.a.student.id for pair in first_pairs(leads.pairs, size)]


def test_a_ring_that_is_most_of_the_class_is_still_named():
    ring = {f"ring{n}": program("ring", disguise=n + 1) for n in range(6)}
    assert skipped(leads_of(ring | honest(2))) == {Reason.COMMON: list(ring)}


def test_c_saved_as_cpp_meets_its_original():
    sources = {"c": as_program(program(1, "c"), "c"), "cpp": as_program(program(1, "cpp", 2), "cpp")}
    assert list(scores(leads_of(sources))) == [("c", "cpp")]


def test_a_language_added_by_the_course():
    go = Language("go", "Go", (".go",), run=("go",))
    sources = {"a": program(1, "c"), "b": program(1, "c", disguise=2), "c": program(2, "c")}
    programs = {name: replace(as_program(source, "c"), language=go) for name, source in sources.items()}
    assert list(scores(leads_of(programs))) == [("a", "b")]


def test_passages_follow_code_that_moved_to_another_file():
    original = program(1, functions=2)
    first, second = (part.encode() for part in original.split("\n\n"))
    moved = Program(LANGUAGES["python"], "z.py", {"z.py": b"\r\n\r\n" + first, "helper.py": second})
    [pair] = leads_of({"a": original, "b": moved}).pairs
    assert list(matching_passages(pair.a, pair.b)) == [
        ([("task.py", 1, 7)], [("z.py", 3, 9)]),
        ([("task.py", 9, 15)], [("helper.py", 1, 7)]),
    ]


@pytest.mark.parametrize(
    ("language", "plain", "dressed"),
    [
        (
            "python",
            "x = f('a',\n 'b')",
            '"""Mine."""\nimport os\nx = f(f"#{y}", r\'\'\'\n\'\'\',)\n"note" # it\'s',
        ),
        ("cpp", "if (a) cout << 'x';", '#include <map>\nif (a) { /* " */ std::cout << "//"; }'),
        ("java", "int a = 'x';", 'import java.util.*;\nprivate final int a = """\n//"""; // done'),
        ("javascript", "var a = s.split('x')", "const a = s.split(/['\"]/g); /** `x */"),
    ],
)
def test_comments_imports_and_wording_are_no_tokens(language, plain, dressed):
    expected, found = (
        [word for word, _, _ in tokenise(text, LANGUAGES[language])] for text in (plain, dressed)
    )
    assert found == expected


def test_how_names_repeat_counts():
    def fingerprints(line):
        return read_document(as_program(line * 2), "cp1250").fingerprints

    assert fingerprints("a = a + b\n") == fingerprints("x = x + y\n") != fingerprints("x = y + z\n")


@given(st.text("ab1 \n\"'`/*#\\(={ż"), st.sampled_from(BUILT_IN_LANGUAGES))
def test_broken_source_gives_tokens_in_order(text, language):
    offsets = [offset for _, _, span in tokenise(text, language) for offset in span]
    assert offsets == sorted(offsets)
