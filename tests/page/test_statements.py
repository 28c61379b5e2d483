"""Formulas, pictures and links in statements, wherever students read them."""

import base64
import html
import json
import re

import pytest

from support.course_folder import DOUBLER

pytestmark = pytest.mark.in_process

TRIANGLE = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 40H40L20 0z"/></svg>'
STATEMENT = r"""Heron: $$S = \sqrt{p(p-a)}$$ for $\{1, 2\}$ and \(x_1\), at $5 or $10. \[1, 2\] is a list.

\[
\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}
\]

$\text{<script>} \href{javascript:alert(1)}{y}$ `$x$`

![A triangle](rysunki/trójkąt%201.svg) See [the notes](#notes).
"""


def as_students_get_it(course):
    """The statement's HTML on the page, in feedback, in the bundle, and on a page made from the bundle."""
    course.hand_in("student", DOUBLER)
    course.grader("grade", "--feedback", "out")
    bundled = course.packed("bundle", may_warn=True)["statements.html"].decode()
    texts = [bundled, (course.root / "out/student.html").read_text("utf-8")]
    for source, site in ((".", "site"), ("packed.zip", "second")):
        assert course.grader("page", "--course", source, "-o", site).returncode == 0
        [data] = (course.root / site / "data/exercises").iterdir()
        texts.append(json.loads(data.read_bytes())["statement"])
    return texts


def test_formulas_and_pictures_reach_every_reader(course):
    course.put("testcases/rysunki/trójkąt 1.svg", TRIANGLE)
    course.add_doubling(statement=STATEMENT, notes="Mind the units.")
    assert "warning" not in (done := course.grader("validate")).stdout + done.stderr
    for text in as_students_get_it(course):
        formulas = re.findall("<math.*?</math>", text)
        shown = [html.unescape(re.sub("<.*?>", "", formula)) for formula in formulas]
        assert shown == ["S=p(p−a)", "{1,2}", "x1", "a=1b=2", "<script>y"]
        assert "<msqrt>" in formulas[0] and "<mtable" in formulas[3]
        assert "at $5 or $10. [1, 2] is a list." in text and "<code>$x$</code>" in text
        assert "javascript:" not in text and "<script>y" not in text
        assert f'src="data:image/svg+xml;base64,{base64.b64encode(TRIANGLE).decode()}"' in text
        assert 'href="#about-task-notes"' in text
    assert "testcases/rysunki/trójkąt 1.svg" in course.grader("show").stdout


def test_powers_signs_and_spaces_are_set_as_in_latex(course):
    drawn = {
        r"\begin{pmatrix}1\end{pmatrix}^n": "</mtable><mo>)</mo></mrow><mi>n</mi></msup>",
        r"1 \leqslant n": "<mo>⩽</mo>",
        "1{,}5": "<mn>,</mn>",
        r"n \log_2 n": '</msub><mspace width="0.167em" /><mi>n</mi>',
        r"\sin(x)": "<mi>sin</mi><mo",
    }
    course.add_doubling(statement="Given\n" + "".join(f"$${latex}$$\n" for latex in drawn))
    page = course.packed("bundle")["statements.html"].decode()
    for formula, part in zip(re.findall("<math.*?</math>", page), drawn.values(), strict=True):
        assert part in formula
    assert "\n$$1{,}5$$\n" in course.grader("show", "task").stdout


def test_a_picture_is_never_a_way_to_another_file(course):
    course.put("../outside.png", "OUTSIDE")
    course.add_exercise(
        {"statement": "![](../reference/task.py) ![](../../outside.png)", "cases": [{"input": "1"}]}, DOUBLER
    )
    assert all("base64" not in text for text in as_students_get_it(course))
    assert not [
        name for name in course.packed("bundle", may_warn=True) if "reference" in name or "png" in name
    ]


def test_validate_names_what_would_not_show(course):
    course.put("testcases/triangle.png", bytes(400_000))
    doubts = {
        "Compute a*b*c.": "a*b*` loses its *",
        "Compute 2**3**4.": "2**3**` loses its **",
        "Write __init__.": "__init__` loses its __",
        "![](triangel.png)": "Did you mean `triangle.png`",
        "![](triangle.png)": "feedback omits it",
        "![](my triangle.png)": "%20",
        "![](https://example.org/a.png)": "offline",
        '<img src="triangle.png">': "is HTML",
        r"$\frobnicate{x}$": "cannot be drawn",
        "$x^$": "cannot be drawn",
        r"$ \sqrt{x} $": "is no formula",
        "[data](data.csv)": "leads nowhere",
        "[more](#more)": "names no heading",
        "*Mind* **this**, `a*b*c`, a * b * c, [x](#żółć-2) and [y](#/task0).\n\n# Żółć 2": None,
    }
    for number, text in enumerate(doubts):
        course.add_exercise({"statement": text, "cases": [{"output": "1"}]}, id=f"task{number}")
    done = course.grader("validate")
    assert done.returncode == 0
    for number, expected in enumerate(doubts.values()):
        said = [line for line in (done.stdout + done.stderr).splitlines() if f"task{number}.yaml" in line]
        assert [expected in line for line in said] == [True] * bool(expected), said
