"""Keeps the Polish catalogue in step with every `say(...)` in the code and `_(...)` in the templates."""

import ast
from pathlib import Path
from string import Formatter

import jinja2
import polib
import pytest

import grader

PACKAGE = Path(grader.__file__).parent
POLISH = PACKAGE / "locale/pl/LC_MESSAGES/grader.po"


def calls_in_code():
    for path in sorted(PACKAGE.rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "say":
                template = node.args[0].value if isinstance(node.args[0], ast.Constant) else None
                yield f"{path.name}:{node.lineno}", template, {keyword.arg for keyword in node.keywords}


def calls_in_templates():
    for path in sorted(PACKAGE.rglob("*.html")):
        for node in jinja2.Environment().parse(path.read_text("utf-8")).find_all(jinja2.nodes.Call):
            if getattr(node.node, "name", "") == "_":
                template = node.args[0].value if isinstance(node.args[0], jinja2.nodes.Const) else None
                yield f"{path.name}:{node.lineno}", template, {keyword.key for keyword in node.kwargs}


def translations():
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(POLISH)).translated_entries()}


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@pytest.fixture(scope="module")
def calls():
    return [*calls_in_code(), *calls_in_templates()]


def test_every_template_is_a_literal_and_gets_its_values(calls):
    assert not [place for place, template, names in calls if not template or placeholders(template) != names]


def test_no_translation_is_missing(calls):
    polish = translations()
    missing = dict.fromkeys(template for _, template, _ in calls if template and template not in polish)
    if missing:
        entries = "\n".join(f'msgid "{polib.escape(template)}"\nmsgstr ""\n' for template in missing)
        pytest.fail(f"Translate these in {POLISH}:\n\n{entries}", pytrace=False)


def test_no_translation_is_stale_or_doubled(calls):
    entries = polib.pofile(str(POLISH), check_for_duplicates=True)
    assert not {entry.msgid for entry in entries} - {template for _, template, _ in calls}


def test_no_sentence_for_students_holds_advice_for_the_teacher(calls):
    teachers = ("decisions.yaml", "grader review", "student's folder")
    told = [place for place, template, _ in calls if any(words in (template or "") for words in teachers)]
    assert not told, "Put the teacher's part into advising_teacher(say(...), ...), which feedback leaves out."


def test_translations_keep_their_placeholders():
    assert not [key for key, text in translations().items() if placeholders(key) != placeholders(text)]


def test_a_sentence_is_translated_with_its_parts(course):
    course.add_exercise({"cases": [{"output": "a b"}]})
    file = course.put("task.py", r"print('a\nb')")
    polish, english = (course.grader("check", file, "--locale", locale).stdout for locale in ("pl", "en"))
    assert "Wiersz 1, kolumna 2: powinno być: spacja, a jest: koniec wiersza." in polish
    assert str(grader.check(grader.load_course(course.root), file).cases[0].message) in english


def test_an_unknown_locale_is_refused(course):
    course.add_doubling()
    finished = course.grader("show", "task", "--locale", "../pl")
    assert finished.returncode == 2 and "'en', 'pl'" in finished.stderr
