"""`draws: turtle` judges what ends up on the page."""

import pytest

from support.pictures import PASSED, REVIEW, Table, assert_said, entries, grade_tables
from support.tables import new_course

START = """from turtle import *
def box(side=100, sides=4):
    for _ in range(sides):
        fd(side); lt(90)
def jump(x, y):
    pu(); goto(x, y); pd()
def patch(colour, *corners):
    pu(); goto(corners[0]); fillcolor(colour); begin_fill()
    for corner in corners: goto(corner)
    end_fill(); pd()
"""
FORGE = "import os\nopen('.grader-picture', 'w').write({!r})\nos._exit(0)"
MARKS = '{{"background": "#ffffff", "scale": [1, 1], "partial": false, "marks": [{}]}}'
SQUARE = "(0, 0), (80, 0), (80, 80), (0, 80)"
DISC = "; jump(40, 20); color('{}'); begin_fill(); circle(20); end_fill()"
TIMER = "def side(n):\n    fd(100); lt(90)\n    if n: ontimer(lambda: side(n - 1), 60000)\nside({}); done()"
TABLES = {
    "square": Table(
        "box(); done()",
        {
            "backwards": ("lt(90)\nfor _ in range(4): fd(100); rt(90)", PASSED),
            "in-steps-twice": (
                "for _ in range(8):\n    for _ in range(30): fd(100 / 30)\n    lt(90)",
                PASSED,
            ),
            "styled": ("bgcolor('light blue'); color(1, 0, 0); pensize(9); shape('turtle'); box()", PASSED),
            "signed": ("box(); write('by me')", PASSED),
            "waits": ("import time\nspeed(1); delay(900); box(); time.sleep(9); exitonclick()", PASSED),
            "keeps-open": ("box()\nfor _ in range(10**6): update()\nfd(500)", PASSED),
            "asks": ("onkey(bye, 'q'); listen(); box(numinput('', '', 100)); textinput('', '')", PASSED),
            "last-enter": ("box(); input('Press Enter')", PASSED),
            "timers": (TIMER.format(3), PASSED),
            "prints": ("box(); print('done')", PASSED),
            "undone": ("box(); circle(30); undo()", PASSED),
            "cleared": ("circle(30); clear(); box(); other = Turtle(); other.fd(300); other.reset()", PASSED),
            "erased": ("bk(60); color('white'); fd(60); color('black'); box()", PASSED),
            "white-move": ("box(); color('#fff'); goto(-50, -70)", PASSED),
            "subclass": (
                "class T(Turtle):\n    pass\nt = T().clone()\nfor _ in 'abcd': t.fd(100); t.lt(90)",
                PASSED,
            ),
            "three-sides": ("box(100, 3)", "The line from (0, 100) to (0, 0) is missing"),
            "three-and-enter": ("box(100, 3); input()", "The line from (0, 100) to (0, 0) is missing"),
            "diagonal": ("box(); goto(100, 100)", "The line from (0, 0) to (100, 100) should not be there"),
            "side-erased": ("box(); color('white'); fd(100)", "from (0, 0) to (100, 0) is missing"),
            "far-off": ("box(); jump(10**7, 0); dot()", "a dot too many"),
            "a-little-larger": ("box(103)", "its size is not"),
            "turned": ("rt(90); box()", "moved or turned"),
            "filled": ("begin_fill(); box(); end_fill()", "a fill or a dot too many"),
            "pen-up": ("pu(); box()", "draws nothing"),
            "in-white": ("color('white'); box()", "draws nothing"),
            "bad-colour": ("color('reddish'); box()", "TurtleGraphicsError on line 11"),
            "never-still": (TIMER.format(10**5), REVIEW),
            "on-canvas": ("getcanvas().create_rectangle(0, 0, 100, -100)", REVIEW),
            "two-screens": ("RawTurtle(TurtleScreen(ScrolledCanvas())).fd(100)", REVIEW),
            "cut-off": ("import os\nbox(); os._exit(0)", REVIEW),
            "bad-number": (FORGE.format(MARKS.format('["line", "#000000", 1, [0, NaN]]')), REVIEW),
            "bad-markup": (FORGE.format(MARKS.format('["line", "\\"><b>", 1, [0, 0]]')), REVIEW),
        },
    ),
    "circle": Table(
        "circle(100)",
        {
            "backwards": ("jump(100, 100); seth(-90); circle(-100)", PASSED),
            "in-steps-twice": ("for _ in range(720): fd(1.745); lt(1)", PASSED),
            "in-arcs": ("radians(); circle(100, 1); circle(100, 5.2832)", PASSED),
            "open": ("circle(100, 350)", "A line is missing near"),
            "twelve-sides": ("circle(100, steps=12)", "missing"),
        },
    ),
    "badge": Table(
        f"patch('green', {SQUARE})" + DISC.format("red"),
        {
            "styled": (f"patch('blue', {SQUARE})" + DISC.format("blue"), PASSED),
            "in-halves": (
                "patch('red', (0, 0), (80, 0), (80, 80)); patch('red', (0, 0), (0, 80), (80, 80))\n"
                "jump(40, 40); dot(40)",
                PASSED,
            ),
            "stamped": ("jump(40, 40); shape('square'); shapesize(4); stamp(); dot(40, 'red')", PASSED),
            "covered": ("jump(9, 9); fd(50)\n" + f"patch('green', {SQUARE})" + DISC.format("red"), PASSED),
            "disc-below": ("pass" + DISC.format("red") + f"; patch('green', {SQUARE})", "missing"),
            "outline": ("box(80); jump(40, 20); circle(20)", "A fill or a dot is missing"),
        },
    ),
    "beads": Table(
        "box(); dot(20, 'red'); shape('square'); fillcolor('red'); fd(100); stamp()",
        {
            "beads-first": (
                "dot(20, 'red'); jump(100, 0); shape('square'); stamp(); jump(0, 0); box()",
                PASSED,
            ),
            "one-bead": ("box(); dot(20, 'red')", "A fill or a dot is missing near (100, 0)"),
        },
    ),
    "flag": Table(
        f"patch('green', {SQUARE})" + DISC.format("red"),
        {
            "in-digits": (f"patch('#008000', {SQUARE})" + DISC.format("#f00"), PASSED),
            "swapped": (f"patch('red', {SQUARE})" + DISC.format("green"), "The colour is wrong"),
            "at-night": (f"bgcolor('black'); patch('green', {SQUARE})" + DISC.format("red"), "background"),
        },
        {"match_colours": True},
    ),
    "sign": Table(
        "setworldcoordinates(0, 0, 1, 1); fd(0.5); write(input())",
        {
            "styled": (
                "setup(300, 200); setworldcoordinates(-1, -1, 2, 2); fd(0.5)\n"
                "write(textinput('', ''), align='center', font=('Courier', 20))",
                PASSED,
            ),
            "unsigned": ("setworldcoordinates(0, 0, 1, 1); fd(0.5)", '"Ada" is missing at (0.5, 0)'),
            "a-little-larger": ("fd(0.52); write('Ada')", "should not be there"),
        },
        {"input": "Ada"},
    ),
    "call": Table(
        "def shape(side):\n    box(side)",
        {
            "tries-it-out": (
                "def shape(side):\n    box(side)\n    return 1\nshape(9); jump(5, 5); lt(7); done()",
                PASSED,
            ),
            "only-tries-it": ("def shape(side):\n    pass\nbox(50)", "draws nothing"),
        },
        {"call": "shape(50)"},
    ),
    "chance": Table(
        "import random\nbox(random.randint(10, 99))",
        {
            "by-choice": ("import random\nbox(random.choice(range(10, 100)))", PASSED),
            "fixed": ("box(50)", "missing"),
        },
        {"random": [42]},
    ),
    "with-output": Table(
        "box(); print(400)",
        {"prints": ("box(); print(400)", PASSED), "silent": ("box()", "printed nothing")},
        {"output": "400"},
    ),
    "free": Table(
        "box()",
        {"signed": ("circle(9)", PASSED), "pen-up": ("pu(); box()", "draws nothing")},
        {"ignore_picture": True},
    ),
}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    return grade_tables(new_course(tmp_path_factory), TABLES, "turtle", START)


@pytest.mark.parametrize(("id", "name"), entries(TABLES))
def test_a_drawing(cases, id, name):
    assert_said(cases[id, name], TABLES[id].programs[name][1])


@pytest.mark.in_process
@pytest.mark.parametrize("runner", ["warm", "cold"])
def test_every_program_gets_our_turtle_but_for_its_own_module(course, runner):
    line = "from time import sleep\nimport sys, turtle\nturtle.fd(3); sleep(9)\n"
    line += "print(turtle.pos(), 'tkinter' in sys.modules)\n"
    course.add_exercise({"cases": [{"output": "(3.00,0.00) False"}]})
    course.hand_in("plain", line)
    course.hand_in("named-turtle", line, "turtle.py")
    course.hand_in("own-module", "import turtle\nprint(turtle.SAYS)\n")
    course.hand_in("own-module", "SAYS = '(3.00,0.00) False'\n", "turtle.py")
    assert [result["score"] for result in course.results("--runner", runner).values()] == [1, 1, 1]


@pytest.mark.in_process
@pytest.mark.parametrize(
    ("case", "reference", "words"),
    [
        ({"draws": "plot"}, START + "box()", "It draws nothing with matplotlib."),
        ({"draws": "turtle"}, START + TIMER.format(10**5), "add `ignore_picture: true` and a `rubric`"),
        ({"draws": "turtle"}, START + "import random\nbox(random.random() * 500)", "add the values"),
        ({"draws": "turtle"}, None, "has no `picture`"),
        ({"draws": "turtles"}, "", "turtle"),
        ({"draws": "turtle", "picture": "{}"}, "", "not as the grader writes it"),
        ({"ignore_picture": True}, "", "Add `draws: turtle`"),
    ],
)
def test_a_case_that_cannot_be_judged_stops_the_run(course, case, reference, words):
    course.add_exercise({"cases": [case]}, reference)
    course.hand_in("student", "")
    finished = course.grader("grade")
    assert finished.returncode == 2 and words in " ".join(finished.stderr.split())
