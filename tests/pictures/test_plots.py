"""`draws: plot` judges data and labels, however they were plotted."""

import json

import pytest

from support.pictures import PASSED, REVIEW, Table, assert_said, entries, grade_tables
from support.tables import new_course
from support.tools import require_packages

pytestmark = pytest.mark.slow

START = """import numpy as np, pandas as pd, matplotlib.pyplot as plt
x, y, z, towns = [1, 2, 3], [1, 4, 9], [2, 3, 1], ["Oslo", "Rome", "Bern"]
frame = pd.DataFrame({"n": x, "y": y, "z": z, "town": towns})
"""
SEABORN = "import seaborn as sns\n"
LINE = "plt.plot(x, y); plt.title('Squares'); plt.xlabel('n')\n"
PAIR = "plt.plot(x, y, label='{}'); plt.plot(x, z, label='{}'); plt.legend()"
DAYS = "days = pd.date_range('2024-01-31', periods=3, freq='ME')\n"
WAVE = "t = np.linspace(0, 6, {}); plt.plot(t, np.sin(t))"
TABLES = {
    "line": Table(
        LINE + "plt.show()",
        {
            "pandas": ("frame.plot(x='n', y='y', title='Squares', style='r--o', grid=True)", PASSED),
            "seaborn": (SEABORN + "sns.lineplot(frame, x='n', y='y').set_title('Squares')", PASSED),
            "in-pieces": (
                "plt.plot([3, 2], [9, 4]); plt.plot([1, 2], [1, 4]); plt.scatter(x, y)\n"
                "plt.suptitle('Squares'); plt.xlabel('n')",
                PASSED,
            ),
            "saved-and-cleared": (LINE + "plt.savefig('a.svg'); plt.clf()", PASSED),
            "wants-a-window": (
                "import matplotlib; matplotlib.use('TkAgg')\n"
                + LINE
                + "plt.pause(9); plt.ginput(); plt.show()",
                PASSED,
            ),
            "after-scratch": ("plt.hist(z); plt.show()\n" + LINE, PASSED),
            "cleared-unseen": (LINE + "plt.clf()", "draws nothing"),
            "label-too-late": (
                "plt.plot(x, y); plt.xlabel('n'); plt.show(); plt.title('Squares')",
                "is missing",
            ),
            "wrong-title": (LINE.replace("Squares", "Cubes"), 'expected "Squares", but found "Cubes"'),
            "wrong-data": (LINE.replace("y)", "[1, 4, 9.01])"), "lacks this: a line through (3, 9)"),
            "extra-line": (LINE + "plt.plot(x, z)", "should not have this"),
            "only-points": (LINE.replace("y)", "y, 'o')"), "a point at (1, 1)"),
            "as-text": (LINE.replace("y)", "list('149'))"), "The y values are text"),
            "decorated": (LINE + "plt.axhline(5)", REVIEW),
            "unreadable": (LINE + "plt.quiver(x, y, x, y)", REVIEW),
        },
    ),
    "legend": Table(
        PAIR.format("y", "z"),
        {
            "pandas": ("frame.plot(x='n', y=['z', 'y'])", PASSED),
            "swapped": ("plt.plot(x, y); plt.plot(x, z); plt.legend(['z', 'y'])", 'should be named "y"'),
            "unnamed": ("plt.plot(x, y); plt.plot(x, z)", 'The legend: "y" is missing'),
        },
    ),
    "bars": Table(
        "frame.plot.bar(x='town', y='y')",
        {
            "plain": ("plt.bar(towns, y, width=0.3)", PASSED),
            "by-ticks": ("plt.bar([10, 20, 30], y); plt.xticks([10, 20, 30], towns)", PASSED),
            "seaborn": (SEABORN + "sns.barplot(pd.concat([frame, frame]), x='town', y='y')", PASSED),
            "wrong-data": ("plt.bar(towns, [1, 4, 8])", "a bar at Bern, from 0 to 9"),
            "swapped": ("plt.bar(towns[::-1], y[::-1])", "this order: Oslo, Rome, Bern"),
            "unnamed": ("plt.bar(range(3), y)", 'lacks "Oslo"'),
        },
    ),
    "any-order": Table(
        "plt.barh(towns, y)",
        {
            "swapped": ("plt.barh(towns[::-1], y[::-1])", PASSED),
            "wrong-data": ("plt.barh(towns[::-1], y)", "lacks"),
        },
        {"ignore_order": True},
    ),
    "numbered": Table(
        "frame.plot(x='n', y='y', kind='bar').axhspan(1, 2)",
        {
            "plain": ("plt.bar(x, y); plt.axhspan(2, 1)", PASSED),
            "unshaded": ("plt.bar(x, y)", "a line at y = 1"),
        },
    ),
    "histogram": Table(
        "plt.hist(y + z, 4)",
        {
            "as-steps": ("plt.hist(y + z, 4, histtype='step')", PASSED),
            "seaborn": (SEABORN + "sns.histplot(y + z, bins=4)", PASSED),
            "wrong-data": ("plt.hist(y + z, 5)", "a bar at"),
        },
    ),
    "pie": Table(
        "plt.pie(y, labels=towns)",
        {
            "pandas": (
                "frame.set_index('town').y.plot.pie(startangle=90, autopct='%d', shadow=True)",
                PASSED,
            ),
            "swapped": ("plt.pie(y, labels=towns[::-1])", 'should be named "Oslo"'),
        },
    ),
    "image": Table(
        "plt.imshow([x, y]); plt.colorbar()",
        {
            "seaborn": (SEABORN + "sns.heatmap([x, y])", PASSED),
            "wrong-data": ("plt.imshow([x, [1, 4, 8]])", "with 9 at [1, 2]"),
        },
    ),
    "subplots": Table(
        "_, (a, b) = plt.subplots(2); a.scatter(x, y); b.semilogy(x, z); b.axhline(2)",
        {
            "plain": (
                "plt.plot(x, z); plt.yscale('log'); plt.axhline(2); plt.show(); plt.plot(x, y, '.')",
                PASSED,
            ),
            "in-one": ("plt.scatter(x, y); plt.semilogy(x, z)", "number of plots should be 2, but is 1"),
            "wrong-data": ("plt.semilogy(x, z); plt.axhline(3); plt.figure(); plt.scatter(x, y)", "at y = 2"),
            "by-hand": (
                "plt.semilogy(x, z); plt.plot([1, 3], [2, 2]); plt.figure(); plt.scatter(x, y)",
                REVIEW,
            ),
        },
    ),
    "dates": Table(DAYS + "plt.plot(days, y)", {"pandas": (DAYS + "pd.Series(y, days).plot()", PASSED)}),
    "boxes": Table(
        "plt.boxplot([y, z])",
        {
            "seaborn": (SEABORN + "sns.boxplot([y, z])", PASSED),
            "wrong-data": ("plt.boxplot([y, x + y])", "box plot"),
        },
    ),
    "curve": Table(
        WAVE.format(100), {"finer": (WAVE.format(300), PASSED), "coarse": (WAVE.format(9), "lacks")}
    ),
    "call": Table(
        "def chart(data):\n    plt.plot(data)",
        {
            "tries-it-out": ("def chart(data):\n    return plt.plot(data)\nchart(z)", PASSED),
            "only-tries-it": ("def chart(data):\n    pass\nplt.plot(y)", "draws nothing"),
        },
        {"call": "chart(y)"},
    ),
}
LIMITS = {"time": 20, "memory": 512}


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    require_packages("matplotlib", "pandas", "seaborn")
    packages = ["matplotlib", "pandas", "seaborn"]
    return grade_tables(new_course(tmp_path_factory), TABLES, "plot", START, packages=packages, limits=LIMITS)


@pytest.mark.parametrize(("id", "name"), entries(TABLES))
def test_a_plot(cases, id, name):
    assert_said(cases[id, name], TABLES[id].programs[name][1])


def test_each_cell_of_a_notebook_has_its_figure_and_a_call_may_name_one(course):
    def notebook(*cells):
        cells = [{"cell_type": "code", "source": cell, "metadata": {}, "outputs": []} for cell in cells]
        return json.dumps({"cells": cells, "nbformat": 4, "nbformat_minor": 4, "metadata": {}})

    require_packages("matplotlib")
    start = "import matplotlib.pyplot as plt\n"
    right = "figure, axes = plt.subplots()\naxes.plot([1, 4, 9])\n"
    cases = [{"draws": "plot"}, {"draws": "plot", "call": "figure"}]
    course.add_exercise({"packages": ["matplotlib"], "cases": cases, "limits": LIMITS}, start + right)
    course.hand_in("right", notebook("%matplotlib inline\n" + start, right, "plt.plot([7, 7])"), "task.ipynb")
    course.hand_in("wrong", notebook(start + right + "plt.plot([7, 7])"), "task.ipynb")
    assert {id: result["score"] for id, result in course.results().items()} == {"right": 2, "wrong": 0}
