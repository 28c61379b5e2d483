"""The README and the manual lead somewhere, and their examples work.

Each page is tried in its own copy of the shipped course. A fence's info string says what its block is:

    LANGUAGE PATH   that file of the course, written before anything runs; YAML is then checked
    python          a script that must succeed
    sh              `grader` and `cd` lines that must succeed
    sh not-run      lines that need a server or a network, so only their options are checked
    console         `$ grader ...` and what it prints, where a line of `...` stands for any lines
"""

import functools
import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml
from markdown_it import MarkdownIt

from support.course_folder import REPOSITORY, CourseFolder

README = REPOSITORY / "README.md"
MANUAL = sorted(REPOSITORY.glob("docs/*.md"))
every_page = pytest.mark.parametrize("page", [README, *MANUAL], ids=lambda page: page.name)


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def links_in(page):
    parts = (part for token in tokens_of(page) for part in token.children or [])
    targets = (part.attrGet("href") or part.attrGet("src") for part in parts)
    return [target for target in targets if target and not re.match(r"\w+:", target)]


def anchors_in(page):
    """As GitHub makes them of headings."""
    tokens = tokens_of(page)
    headings = (
        tokens[index + 1].content for index, token in enumerate(tokens) if token.type == "heading_open"
    )
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_every_link_and_anchor_resolves(page):
    for link in links_in(page):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors_in(target), link


def test_the_readme_lists_every_page():
    assert {f"docs/{page.name}" for page in MANUAL} <= set(links_in(README))


@functools.cache
def help_of(*command):
    finished = subprocess.run([sys.executable, "-m", "grader", *command, "--help"], capture_output=True)
    assert finished.returncode == 0, f"There is no command {command}"
    return finished.stdout.decode()


def options_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))


def commands():
    return re.findall(r"^  (\w+)", help_of().partition("Options:")[2], re.MULTILINE)


@every_page
def test_every_command_and_option_that_is_named_exists(page):
    tokens = tokens_of(page)
    spans = [part.content for token in tokens for part in token.children or [] if part.type == "code_inline"]
    lines = [line for token in tokens if token.info == "sh not-run" for line in token.content.splitlines()]
    for text in spans + lines:
        if call := re.match(r"grader ([a-z]+)(.*)", text):
            assert options_in(call[2]) <= options_in(help_of(call[1])), text
        elif text.startswith("--"):
            assert any(options_in(text) <= options_in(help_of(command)) for command in commands()), text


@pytest.fixture
def scratch(course):
    """The shipped course, and the files that the examples take for granted."""
    for folder in ("testcases", "reference", "starter", "submissions"):
        shutil.copytree(REPOSITORY / folder, course.root / folder)
    shutil.copy(REPOSITORY / "grader.yaml", course.root)
    right = (REPOSITORY / "submissions/correct/life.py").read_text("utf-8")
    course.put("life.py", right)
    handed_in = [(12, "life.py", right), (13, "first.py", "print(0)"), (13, "second.py", right)]
    with zipfile.ZipFile(course.root / "download.zip", "w") as download:
        for id, name, source in [*handed_in, (15, "life.py", "print(1)")]:
            download.writestr(f"Student {id}_{id}_assignsubmission_file/{name}", source)
    rows = "".join(f"Participant {id},Student {id},,100,\n" for id in (12, 13, 15))
    course.put("worksheet.csv", "Identifier,Full name,Grade,Maximum Grade,Feedback comments\n" + rows)
    course.put("old-tests/double/1.in", "21\n")
    course.put("old-tests/double/1.out", "42\n")
    return course


def run_line(course, line, statuses=(0,)):
    program, *arguments = shlex.split(line, comments=True)
    assert program == "grader", line
    finished = course.grader(*arguments, env={"COLUMNS": "80", "NO_COLOR": "1"})
    assert finished.returncode in statuses, f"{line}\n{finished.stdout}{finished.stderr}"
    return finished


def run_commands(course, text):
    for line in text.splitlines():
        if line.startswith("cd "):
            course = CourseFolder(course.root / line.split()[1])
        else:
            run_line(course, line)


def run_script(course, text):
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", text], cwd=course.root, check=True)


def compare_output(course, text):
    prompt, *lines = text.splitlines()
    printed = run_line(course, prompt.removeprefix("$ "), statuses=(0, 1)).stdout
    pattern = "".join(r"(?:.*\n)+" if line == "..." else re.escape(line) + "\n" for line in lines)
    assert re.fullmatch(pattern, printed), printed


def check_yaml(course, path):
    if path.parent.name == "testcases":
        said = run_line(course, f"grader validate -e {path.stem}")
        assert "Warning" not in said.stdout + said.stderr
    elif path.name in ("grader.yaml", "decisions.yaml"):
        assert path.name not in run_line(course, "grader grade download.zip -e life -o all.json").stderr
    else:
        assert isinstance(yaml.safe_load(path.read_bytes()), dict)


RUN_BY_INFO = {"sh": run_commands, "python": run_script, "console": compare_output}


@pytest.mark.slow
@every_page
def test_every_example_works(page, scratch):
    blocks = [token for token in tokens_of(page) if token.type == "fence"]
    files = [
        scratch.put(named[1], block.content)
        for block in blocks
        if (named := re.fullmatch(r"\w+ (\w[\w/-]*\.\w+)", block.info))
    ]
    runnable = [block for block in blocks if block.info in RUN_BY_INFO]
    exempt = [block for block in blocks if block.info in ("", "text", "sh not-run")]
    assert len(files) + len(runnable) + len(exempt) == len(blocks), "A block does not say what it is"
    for path in files:
        if path.suffix == ".yaml":
            check_yaml(scratch, path)
    for block in runnable:
        RUN_BY_INFO[block.info](scratch, block.content)


def fields_in(value):
    if isinstance(value, dict):
        return set(value) | fields_in(list(value.values()))
    return set().union(*map(fields_in, value)) if isinstance(value, list) else set()


def test_the_manual_names_every_field_of_the_results(scratch):
    results = json.loads(run_line(scratch, "grader grade download.zip -e life --format json").stdout)
    named = set(re.findall(r"`(\w+)`", (REPOSITORY / "docs/api.md").read_text("utf-8")))
    assert "verdict" in fields_in(results) and fields_in(results) <= named
