"""`grader grade` on a class of right programs and a pytest suite, against a loop of plain `pytest`.

Usage: python benchmarks/suites.py [STUDENTS [ROUNDS]]
"""

import compileall
import os
import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from grading import (
    FRESH,
    REPOSITORY,
    in_turns,
    measure,
    require_full_marks,
    show,
    two_at_a_time,
    write_files,
)

STUDENTS, REPEATS = 100, 5
TESTS = 25

PROGRAM = """\
class Account:
    def __init__(self, balance=0):
        self.balance, self.history_{n} = balance, []

    def deposit(self, amount):
        if amount <= 0:
            raise ValueError("the amount must be positive")
        self.balance += amount
        self.history_{n}.append(amount)

    def report(self):
        print(*self.history_{n}, sep="\\n")


def with_interest(balance, percent, years):
    for year_{n} in range(years):
        balance *= 1 + percent / 100
    return balance
"""
SUITE = """\
import unittest

import pytest
from bank import Account, with_interest


@pytest.fixture
def account():
    return Account(100)


@pytest.mark.parametrize("amount", range(1, 9))
def test_deposit(account, amount):
    account.deposit(amount)
    assert account.balance == 100 + amount


@pytest.mark.parametrize("amount", [0, -1, -50, -0.5])
def test_bad_deposit(account, amount):
    with pytest.raises(ValueError):
        account.deposit(amount)


@pytest.mark.parametrize("years", range(10))
def test_interest(years):
    assert with_interest(100, 5, years) == pytest.approx(100 * 1.05**years)


def test_report(account, capsys):
    account.deposit(3)
    account.report()
    assert capsys.readouterr().out == "3\\n"


class NewAccountTest(unittest.TestCase):
    def test_is_empty(self):
        self.assertEqual(Account().balance, 0)

    def test_keeps_its_opening_balance(self):
        self.assertEqual(Account(7).balance, 7)
"""


def make_course(root, students):
    files = {
        "testcases/bank.yaml": "tests: test_bank.py\n",
        "testcases/test_bank.py": SUITE,
        "reference/bank.py": PROGRAM.format(n="x"),
    }
    files |= {f"submissions/student-{n}/bank.py": PROGRAM.format(n=n) for n in range(students)}
    write_files(root, files)


def run_plainly(folder):
    """At its quickest: with no plugin of this computer's, and the suite's bytecode kept."""
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "../../testcases/test_bank.py"]
    output = subprocess.check_output(command, cwd=folder, env=environment, text=True)
    assert f"{TESTS} passed" in output, output


def main(course, students=STUDENTS, repeats=REPEATS):
    compileall.compile_dir(REPOSITORY / "grader", quiet=2)
    make_course(course, students)
    require_full_marks(course, students, TESTS)
    rounds = in_turns(
        repeats,
        loop=lambda: two_at_a_time(ThreadPoolExecutor, run_plainly, sorted(course.glob("submissions/*"))),
        fresh=lambda: measure(course, *FRESH)[0],
        cached=lambda: measure(course, "grade")[0],
    )
    print(f"{'two-thread loop':18}{statistics.median(each['loop'] for each in rounds):7.3f} s")
    show("grade --no-cache", rounds, "fresh", "loop", "fresh")
    show("regrade", rounds, "cached", "loop", "cached")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), *map(int, sys.argv[1:]))
