"""`grader total`: a term's results, joined."""

import json

import pytest

from support.course_folder import REPOSITORY
from support.downloads import RIGHT, WRONG, zipped

pytestmark = pytest.mark.in_process


def week(course, name, *students, most=10):
    """Each student is an id, a name, a score and any aliases."""
    rows = [
        {
            "id": id,
            "name": called,
            "score": score,
            "max_score": most,
            "exercises": [{"id": name, "status": "graded"}],
        }
        | ({"aliases": aliases} if aliases else {})
        for id, called, score, *aliases in students
    ]
    course.put(f"{name}.json", json.dumps({"format": 1, "students": rows}))


def totals(course, *arguments, weeks=("one.json", "two.json")):
    finished = course.grader("total", *weeks, "--format", "json", *arguments)
    assert finished.returncode == 0, finished.stderr
    return {
        each["id"]: (each["score"], each["max_score"]) for each in json.loads(finished.stdout)["students"]
    }


def test_moodles_weeks_are_joined_by_the_worksheets_addresses(course):
    course.add_doubling()
    people = {
        "a@example.org": ("Twin", RIGHT),
        "b@example.org": ("Twin", WRONG),
        "c@example.org": ("Other", RIGHT),
    }
    for name, numbers in {"one": (1, 2, 3), "two": (2, 1, 3), "term": (7, 8, 9)}.items():
        listed = [(n, email, *people[email]) for n, email in zip(numbers, people, strict=True)]
        rows = "".join(f"Participant {n},{called},{email},,100\n" for n, email, called, _ in listed)
        course.put(f"{name}.csv", "Identifier,Full name,Email address,Grade,Maximum Grade\n" + rows)
        course.put(
            "work.zip",
            zipped({f"{c}_{n}_assignsubmission_file/task.py": source for n, _, c, source in listed}),
        )
        course.grader("grade", "work.zip", "--gradebook", f"{name}.csv", "-o", f"{name}.json")
    assert totals(course) == {"a@example.org": (2, 2), "b@example.org": (0, 2), "3": (2, 2)}
    course.grader("total", "one.json", "two.json", "--gradebook", "term.csv", "-o", "filled.csv")
    assert [row.split(",")[3] for row in (course.root / "filled.csv").read_text().splitlines()[1:]] == [
        "100",
        "0",
        "100",
    ]


def test_namesakes_get_no_total_until_the_teacher_joins_them(course):
    week(course, "one", ("1", "Twin", 1), ("2", "Twin", 2), ("3", "Żółć Only", 3), ("4", "First Week", 4))
    week(course, "two", ("1", "Only Zolc", 5), ("2", "Twin", 6), ("3", "Twin", 7))
    unjoined = dict.fromkeys(("one:1", "one:2", "two:2", "two:3"), (None, 20))
    joined = {"Żółć Only": (8, 20), "4": (4, 20)}
    found = totals(course)
    assert {id: found.pop(id) for id in joined} == joined and list(found.values()) == list(unjoined.values())
    said = " ".join(course.grader("total", "one.json", "two.json").stdout.split())
    assert '--same "one:1,two:2"' in said and "First Week (two)" in said
    settled = totals(course, "--same", "one:1,two:2", "--same", "one:2,two:3")
    assert sorted(settled.values()) == [(4, 20), (7, 20), (8, 20), (9, 20)]


@pytest.mark.parametrize(
    "one, two, scores",
    [
        ([("1", "Twin", 1), ("2", "Twin", 2), ("3", "C", 3)], [("1", "Twin", 4), ("3", "C", 0)], [2, 3, 5]),
        ([("1", "Old Name", 1, "A@x.org")], [("2", "New Title", 2, "a@x.org")], [3]),
        ([("1", "Twin", 1, "a@x.org")], [("2", "Twin", 2, "b@x.org")], [None, None]),
        ([("1", "First Last", 1)], [("2", "First Middle Last", 2)], [None, None]),
        ([("1", "First Last", 1)], [("1", "Quite Another", 2)], [1, 2]),
        ([("11", "lastfirst", 1)], [("11", "Last, First", 2)], [3]),
        ([("007", "007", 1)], [("007", "First Last", 2)], [3]),
        ([("7", "7", 1)], [("7", "First Last", 2)], [None, None]),
        ([("s1", "s1", 1)], [("s2", "s2", 2)], [1, 2]),
        (
            [("T", "T", 1), ("T #2", "T", 2), ("3", "C", 3)],
            [("T", "T", 1), ("T #2", "T", 2), ("3", "C", 3)],
            [6, *[None] * 4],
        ),
    ],
)
def test_who_is_one_person(course, one, two, scores):
    week(course, "one", *one)
    week(course, "two", *two)
    assert sorted((score for score, _ in totals(course).values()), key=lambda s: s or 99) == scores


def test_weights_excuses_drops_and_reviews(course):
    week(course, "one", ("a", "a", 0), ("b", "b", None), ("c", "c", None), ("d", "d", 5))
    week(course, "two", ("a", "a", 10), ("b", "b", 10), ("c", "c", 10), ("d", "d", 9))
    week(course, "exam", ("a", "a", 4), ("b", "b", 10), ("c", "c", 8))
    weeks, flags = ("one.json", "two.json", "exam.json"), ("--weight", "exam=10", "--excuse", "one=c")
    assert totals(course, *flags, weeks=weeks) == {
        "a": (50, 120),
        "b": (None, 120),
        "c": (90, 110),
        "d": (14, 120),
    }
    dropped = totals(course, *flags, "--drop-lowest", "1", weeks=weeks)
    assert dropped == {"a": (10, 20), "b": (None, 120), "c": (10, 10), "d": (14, 20)}
    course.put("sheet.csv", "ID,Grade\na,\nb,\nc,\ne,\n")
    outputs = [f"-oall.{ending}" for ending in ("txt", "md", "html", "xlsx", "xml", "csv")]
    assert course.grader("total", *weeks, *flags, "--gradebook", "sheet.csv", *outputs).returncode == 0
    assert (course.root / "all.csv").read_text() == "ID,Grade\na,50\nb,\nc,98.18\ne,\n"
    assert all(
        "excused" in (course.root / f"all.{ending}").read_text("utf-8") for ending in ("txt", "md", "html")
    )


def test_a_sheets_excusal_holds_for_the_term(course):
    course.add_doubling()
    course.hand_in("a", RIGHT)
    course.put("sheet.csv", "ID,Grade\na,\nb,EX\n")
    course.grader("grade", "--gradebook", "sheet.csv", "-o", "one.json")
    week(course, "two", ("a", "a", 5), ("b", "b", 5))
    assert totals(course) == {"a": (6, 11), "b": (5, 10)}


def test_classes_of_one_week_and_an_earlier_releases_results(course):
    week(course, "one", ("a", "a", 1))
    week(course, "two", ("b", "b", 2))
    assert totals(course, weeks=("w=one.json", "w=two.json")) == {"a": (1, 10), "b": (2, 10)}
    stored = REPOSITORY / "tests/release/e6ba35a/results/grade.json"
    old = {
        each["id"]: (each["score"], each["max_score"]) for each in json.loads(stored.read_bytes())["students"]
    }
    assert totals(course, weeks=[stored]) == old


@pytest.mark.parametrize(
    "arguments, told",
    [
        (["none.json"], "Cannot read"),
        (["other.json"], "not a class's results"),
        (["one.json"], "twice"),
        (["--drop-lowest", "1"], "leaves nothing"),
        (["--weight", "on=2"], "Did you mean `one`?"),
        (["--weight", "one=-1"], "must be a number"),
        (["--excuse", "one=nobody"], "no student"),
        (["--same", "one:a,one:b"], "two students of one week"),
        (["-o", "one.json"], "Cannot write"),
    ],
)
def test_a_wrong_call_says_why(course, arguments, told):
    week(course, "one", ("a", "a", 1), ("b", "b", 2))
    course.put("other.json", '{"format": 1, "pairs": []}')
    finished = course.grader("total", "one.json", *arguments)
    assert finished.returncode == 2 and told in finished.stderr
