"""No grade goes to the wrong student, however alike names and ids are."""

import csv
import io
import random

import pytest

from support.downloads import RIGHT, zipped

pytestmark = pytest.mark.in_process

LOGINS = "otter otter-k otter.k otterk k-otter otter2 otter-2 a.heron aheron heron s012345 s12345 s0123456"
LOGINS = [*LOGINS.split(), "t012345", "1234", "12345", "1234b"]
NAMES = "Alpha Beta,Alpha Beta Gamma,Beta Gamma,Delta Alpha Beta,Alpha Beta-Eta,Alph Abeta,Alpha Betas"
NAMES = NAMES.split(",")
FORMS = ["{}/task.py", "{}.py", "task-{}/task.py", "task_{}.py", "{}_task.py", "hw2 {}.py", "x - {}.py"]


def graded_rows(course, sheet, paths, *arguments):
    """The first cell of each row that got a grade, and what the teacher was told."""
    course.add_doubling()
    course.put("sheet.csv", sheet)
    course.put("download.zip", zipped(dict.fromkeys(paths, RIGHT)))
    call = ("grade", "download.zip", "--gradebook", "sheet.csv", "-o", "filled.csv", "-j1", *arguments)
    finished = course.grader(*call)
    assert finished.returncode == 0, finished.stderr
    rows = csv.DictReader(io.StringIO((course.root / "filled.csv").read_text("utf-8")))
    return {next(iter(row.values())) for row in rows if row["Grade"]}, finished.stderr


@pytest.mark.parametrize("header, pool", [("Username", LOGINS), ("Name", NAMES)], ids=["ids", "names"])
@pytest.mark.parametrize("seed", range(20))
def test_among_look_alikes_just_those_who_handed_in_get_a_grade(course, seed, header, pool):
    chance = random.Random(seed)
    listed, senders = (chance.sample(pool, len(pool) // 2) for _ in range(2))
    paths = {who: chance.choice(FORMS).format(who) for who in senders}
    sheet = f"{header},Grade\n" + "".join(f"{who},\n" for who in [*listed, "control"])
    graded, said = graded_rows(course, sheet, [*paths.values(), "control/task.py"])
    assert graded == {*listed} & {*senders} | {"control"}, paths
    for who, path in paths.items():
        label = path.removesuffix("/task.py").removesuffix(".py")
        assert (f"{label} as {who}" in said) == (who in listed and label != who)
        assert who in listed or label in said


@pytest.mark.parametrize(
    "path, expected",
    [
        ("anything_s012345.py", "s012345"),
        ("S012345/task.py", "s012345"),
        ("Zadanie 3 Beta_Alpha.py", "s012345"),
        ("3a_AlphaBeta.py", "s012345"),
        ("s012345 Alpha Middle Beta.py", "s012345"),
        ("mail-name (1).py", "s012345"),
        ("task_ab.py", "ab"),
        ("s012345_Other_Person.py", None),
        ("s012345_Gamma.py", None),
        ("Alpha Beta 654321.py", None),
        ("Alpha Beta - Gamma Delta.py", None),
        ("task_7.py", None),
        ("ab_v2.py", "ab"),
        ("ab-v.py", None),
        ("Alpha Beta Alpha.py", None),
    ],
)
def test_the_rest_of_a_name_may_contradict(course, path, expected):
    sheet = "id,name,email,Grade\ns012345,Alpha Beta,mail-name@example.org,\n"
    sheet += "ab,Gamma Delta,,\n7,Zeta Eta,,\ncontrol,,,\n"
    assert graded_rows(course, sheet, [path, "control.py"])[0] == {"control", expected} - {None}


def test_a_word_that_the_class_shares_is_the_works_name(course):
    paths = ["snake-otter/task.py", "snake-heron/task.py", "snake-stoat-k/task.py"]
    assert graded_rows(course, "login,Grade\notter,\nheron,\nstoat,\n", paths)[0] == {"otter", "heron"}


def test_a_title_explains_a_letter_or_a_number_only_as_a_whole(course):
    course.add_exercise({"cases": [{"input": "1", "output": "2"}]}, id="part-a2")
    sheet = "login,name,Grade\notter,Student K,\nheron,,\nstoat,,\nwren,,\n"
    paths = ["otter-k/x.py", "heron-a/x.py", "stoat2/x.py", "PartA02_wren/x.py"]
    assert graded_rows(course, sheet, paths, "-e", "part-a2")[0] == {"wren"}


def test_a_surname_that_two_strangers_share_is_not_the_works_name(course):
    paths = ["Alpha Beta Omega.py", "Gamma Delta Omega.py", "Zeta Eta.py"]
    assert graded_rows(course, "name,Grade\nAlpha Beta,\nGamma Delta,\nZeta Eta,\n", paths)[0] == {"Zeta Eta"}


def test_the_works_number_does_not_explain_a_longer_login(course):
    paths = ["hw2 heron.py", "hw2 stoat.py", "otter2.py"]
    assert graded_rows(course, "login,Grade\notter,\nheron,\nstoat,\n", paths)[0] == {"heron", "stoat"}


def test_the_exact_spelling_tells_near_namesakes_apart(course):
    sheet = "name,Grade\nAlpha Beta,\nBeta Alpha,\nŁąka Eta,\nLaka Eta,\n"
    assert graded_rows(course, sheet, ["Beta Alpha.py", "Łąka Eta.py"])[0] == {"Beta Alpha", "Łąka Eta"}


def test_an_id_and_a_name_must_agree(course):
    sheet = "id,name,Grade\n1001,Student A,\n1002,Student B,\n1003,Student C,\n"
    paths = ["Student Z_1001_task.py", "Student B_2002_task.py", "C Middle Student_1003_task.py"]
    assert graded_rows(course, sheet, paths, "--pattern", "{name}_{id}_{file}")[0] == {"1003"}


CLASSES = [f"{id}/task.py" for id in ("3a/1", "3a/2", "3a/8", "3b/1", "3b/07", "3b/Alpha")]


def test_a_number_that_each_class_has_needs_its_class(course):
    assert graded_rows(course, "id,name,Grade\n1,Beta,\n8,Gamma,\n9,Alpha,\n", CLASSES)[0] == {"9"}
    sheet = "name,id,Class,Grade\nA1,1,3a,\nA7,7,3a,\nB1,1,3B,\nB7,7,3B,\nB8,8,3B,\nAlpha,9,3a,\n"
    assert graded_rows(course, sheet, CLASSES)[0] == {"A1", "B1", "B7"}


@pytest.mark.parametrize(
    "groups, folder, expected",
    [
        (("Other", "R&D"), "Ramp;D", {"Participant 8"}),
        (("Other", "Lab 1/2: x_y"), "Lab 12 x y", {"Participant 8"}),
        (("A+", "A-"), "A-", {"Participant 8"}),
        (("Lab 12", "Lab 1/2"), "Lab 12", set()),
        (("Other", "Other"), "Team A", set()),
        (("", ""), "Team A", set()),
        (("", ""), "A", set()),
    ],
)
def test_a_groups_number_is_no_participants(course, groups, folder, expected):
    sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Student C,Control,,1\n"
    sheet += "Participant 7,Student A,{},,1\nParticipant 8,Student B,{},,1\n".format(*groups)
    paths = [f"{name}_assignsubmission_file/task.py" for name in (f"{folder}_7", "Control_3")]
    assert graded_rows(course, sheet, paths)[0] == expected | {"Participant 1"}
