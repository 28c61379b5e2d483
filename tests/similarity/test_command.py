import json
import re
import zipfile

import pytest

from support.browser import chosen_browser
from support.random_programs import program

MARKUP = "</li><script>document.title = 'taken'</script>"


@pytest.fixture
def copied(course):
    course.add_doubling()
    course.hand_in("007", program(1))
    course.hand_in("Żaneta & co", program(1, disguise=1).replace("own step", MARKUP).encode("cp1250"))
    course.hand_in("half", program(1, functions=2) + program(2, functions=1))
    course.hand_in("own", program(3))
    course.hand_in("brief", "open('ran', 'w')\n")
    return course


def test_json_lists_the_highest_first_and_says_who_was_too_short(copied):
    finished = copied.grader("similar", "--format", "json")
    report = json.loads(finished.stdout)
    shares = [pair.pop("similarity") for pair in report["pairs"]]
    assert shares == sorted(shares, reverse=True) and shares[0] > 0.95 > shares[-1] >= 0.6
    assert report["format"] == 1
    assert report["pairs"][0] == {"a": "007", "b": "Żaneta & co", "exercise": "task"}
    assert "too short to tell" in finished.stderr and "brief" in finished.stderr
    assert not list(copied.root.rglob("ran"))


def test_the_table_of_an_archive(copied):
    with zipfile.ZipFile(copied.root / "class.zip", "w") as archive:
        for path in (copied.root / "submissions").rglob("*.py"):
            archive.write(path, path.relative_to(copied.root / "submissions"))
    finished = copied.grader("similar", "class.zip", "--min", "90")
    assert finished.returncode == 0
    assert finished.stdout.splitlines()[1].split()[1:] == ["task", "007", "Żaneta", "&", "co"]
    assert "half" not in finished.stdout and "not proof" in finished.stdout


def test_members_of_a_group_are_no_pair_but_a_copy_of_their_work_is(course):
    course.add_doubling()
    members = {"submission_1": "ab", "submission_2": "c"}
    metadata = {
        key: {":submitters": [{":name": id, ":sid": id} for id in ids]} for key, ids in members.items()
    }
    course.put("export/submission_metadata.yml", json.dumps(metadata))
    for folder in members:
        course.put(f"export/{folder}/task.py", program(1))
    pairs = json.loads(course.grader("similar", "export", "--format", "json").stdout)["pairs"]
    assert [(pair["a"], pair["b"]) for pair in pairs] == [("a", "c")]


def test_an_unknown_extension_is_refused(copied):
    finished = copied.grader("similar", "-o", "similar.pdf")
    assert finished.returncode == 2 and ".html" in finished.stderr


@pytest.mark.slow
def test_the_page_puts_passages_side_by_side_as_text(copied):
    assert copied.grader("similar", "-o", "similar.html").returncode == 0
    with chosen_browser() as browser:
        page = browser.new_page()
        page.goto((copied.root / "similar.html").as_uri())
        left, right = page.locator(".passage").first.locator(".source").all()
        assert "def f0(" in left.inner_text() and "def f01(" in right.inner_text()
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        assert MARKUP in right.inner_text() and page.title() == "Pairs worth a look"
        # The disguise has comments and blank lines between the lines that match.
        ours, theirs = (
            side.locator("li", has_text=re.compile(r"^\s*([^\s#]+ =|return)")).all() for side in (left, right)
        )
        heights = [[line.bounding_box()["y"] for line in side] for side in (ours, theirs)]
        assert len(ours) > 3 and heights[0] == heights[1]
        page.set_viewport_size({"width": 390, "height": 700})
        assert min(side.bounding_box()["width"] for side in (left, right)) > 330
        assert page.locator(".passage").first.locator("h4").all_inner_texts() == ["007", "Żaneta & co"]
