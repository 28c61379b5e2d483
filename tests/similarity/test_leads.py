import json
import re

import pytest

from support.classes import UNCLEAR
from support.random_programs import SHAPES, file_name, program
from support.tables import new_course

REASONS = {"short": "too short to tell", "common": "almost all in what most", "unclear": "needs review"}
SIZES = [1, 2, 30]


def hand_in(course, sources, language="python", id="task"):
    """A source is a program's text, or files by name."""
    course.add_exercise({"cases": [{"output": "1"}]}, id=id)
    for student, source in sources.items():
        files = source if isinstance(source, dict) else {file_name(language).replace("task", id): source}
        for name, content in files.items():
            course.hand_in(student, content, name)


def leads_in(course):
    """By exercise the scores of its pairs, and the remarks."""
    finished = course.grader("similar", "--format", "json")
    assert finished.returncode == 0, finished.stderr
    scores = {}
    for pair in json.loads(finished.stdout)["pairs"]:
        scores.setdefault(pair["exercise"], {})[pair["a"], pair["b"]] = pair["similarity"]
    return scores, finished.stderr


def leads_of(course, sources, language="python"):
    """The scores of the pairs, and by reason those who were left out."""
    hand_in(course, sources, language)
    scores, remarks = leads_in(course)
    found = {reason: re.search(f"{words}.*: (.*)\\.", remarks) for reason, words in REASONS.items()}
    return scores.get("task", {}), {reason: names[1].split(", ") for reason, names in found.items() if names}


def honest(count, language="python", before=""):
    return {f"s{seed}": before + program(seed, language) for seed in range(count)}


@pytest.fixture(scope="module")
def in_every_language(tmp_path_factory):
    course = new_course(tmp_path_factory)
    for language in SHAPES:
        for others in SIZES:
            sources = honest(others, language) | {"copy": program(0, language, disguise=1)}
            hand_in(course, sources, language, f"{language}-among-{others}")
        sources = {f"s{n}": program("usual", language) + f"\nlimit = {n}\n" for n in range(29)}
        sources["copy"] = sources["s7"].replace("limit", "bound")
        hand_in(course, sources, language, f"{language}-alike")
    return leads_in(course)[0]


@pytest.mark.parametrize("language", SHAPES)
@pytest.mark.parametrize("others", SIZES)
def test_a_disguised_copy_is_the_only_pair_in_a_class_of_any_size(in_every_language, language, others):
    found = in_every_language[f"{language}-among-{others}"]
    assert list(found) == [("copy", "s0")]
    assert found["copy", "s0"] > 0.95


@pytest.mark.parametrize("language", SHAPES)
def test_a_whole_copy_is_listed_even_where_the_class_differs_only_in_a_number(in_every_language, language):
    assert in_every_language[f"{language}-alike"] == {("copy", "s7"): 1}


def test_padding_hides_nothing(course):
    padded = program(0, disguise=1) + program(99, functions=12)
    assert leads_of(course, honest(4) | {"copy": padded})[0]["copy", "s0"] > 0.95


def test_starter_code_makes_no_pair(course):
    starter = program("starter", functions=12)
    sources = honest(2, before=starter) | {"idle": starter, "idle too": starter}
    assert ("s0", "s1") in leads_of(course, sources)[0]
    course.put("starter/task.py", starter)
    assert leads_of(course, sources) == ({}, {"short": ["idle", "idle too"]})


def test_what_most_of_the_class_wrote_makes_no_pair_and_hides_none(course):
    lecture = program("lecture", functions=12)
    sources = honest(8, before=lecture) | {"copy": lecture + program(3, disguise=1)}
    assert list(leads_of(course, sources)[0]) == [("copy", "s3")]


def test_short_programs_are_named_and_never_paired(course):
    sources = {"a": "print(2 * int(input()))", "b": "print(2 * int(input()))", "c": "# none", "d": UNCLEAR}
    assert leads_of(course, sources) == ({}, {"short": ["a", "b", "c"], "unclear": ["d"]})


@pytest.mark.parametrize(("size", "others"), [(4, 0), (10, 10), (70, 100)])
def test_a_ring_is_one_group_and_leaves_room_for_another_pair(course, size, others):
    ring = {f"ring{n:02}": program("ring", disguise=n + 1, functions=6) for n in range(size)}
    pair = {"x": program("x"), "y": program("x", functions=2) + program("y", functions=1)}
    hand_in(course, ring | honest(others) | pair)
    assert re.findall(r"join a group of \d+: (.*)\.", leads_in(course)[1]) == [", ".join(ring)]
    assert re.search(r"(?m)% +task +x +y$", course.grader("similar", "--top", size).stdout)


def test_a_ring_that_is_most_of_the_class_is_still_named(course):
    ring = {f"ring{n}": program("ring", disguise=n + 1) for n in range(6)}
    assert leads_of(course, ring | honest(2))[1] == {"common": list(ring)}


def test_c_saved_as_cpp_meets_its_original(course):
    sources = {"c": {"task.c": program(1, "c")}, "cpp": {"task.cpp": program(1, "cpp", 2)}}
    assert list(leads_of(course, sources)[0]) == [("c", "cpp")]


def test_a_language_added_by_the_course(course):
    course.put("grader.yaml", "languages:\n  go:\n    extensions: [.go]\n    run: go run {entry}\n")
    sources = {"a": program(1, "c"), "b": program(1, "c", disguise=2), "c": program(2, "c")}
    assert list(leads_of(course, {name: {"task.go": text} for name, text in sources.items()})[0]) == [
        ("a", "b")
    ]


def test_passages_follow_code_that_moved_to_another_file(course):
    original = program(1, functions=2)
    first, second = original.split("\n\n")
    hand_in(course, {"a": original, "b": {"z.py": "import helper\r\n\r\n" + first, "helper.py": second}})
    passages = course.grader("similar", "--format", "html").stdout.partition('class="whole"')[0]
    assert [re.findall(r'"place">(.*?)<', each) for each in passages.split('"sides passage"')[1:]] == [
        ["task.py:1–7", "z.py:3–9"],
        ["task.py:9–15", "helper.py:1–7"],
    ]


def test_how_names_repeat_counts(course):
    lines = {"a": "a = a + b * {}\n", "renamed": "x = x + y * {}\n", "other": "x = y + z * {}\n"}
    sources = {student: "".join(map(line.format, range(30))) for student, line in lines.items()}
    assert leads_of(course, sources)[0] == {("a", "renamed"): 1}
