"""A failing C or C++ program is told of its undefined behaviour, and no other program is."""

import os
import shutil

import pytest

from support.tools import linux_only, require_tool

pytestmark = [linux_only, pytest.mark.slow]

C = '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { int n; scanf("%%d", &n);\n%s\n}\n'
CASE = {"input": "3", "output": "6"}
PAST_THE_END = C % 'int *a = calloc(3, sizeof *a); printf("%d", n < 3 ? 7 : a[n] | 1);'
UNSET = C % 'int product; while (n) product *= n--; printf("%d", product + 1);'


@pytest.fixture(autouse=True)
def compiler():
    require_tool("gcc")


def advice(result):
    return [" ".join(a for a in case["advice"] if "undefined behaviour" in a) for case in result["cases"]]


def logging_compiler(folder, refused="nothing"):
    """A gcc that refuses one option. Its log needs `--unconfined`."""
    script = folder / "bin" / "gcc"
    script.parent.mkdir()
    script.write_text(
        f'#!/bin/sh\necho "$@" >> {folder}/log\ncase "$*" in *{refused}*) exit 1;; esac\n'
        f'exec {shutil.which("gcc")} "$@"\n'
    )
    script.chmod(0o755)
    return {"PATH": f"{script.parent}{os.pathsep}{os.environ['PATH']}"}


def test_faults_are_named_with_their_lines(course):
    require_tool("g++")
    course.add_exercise({"cases": [CASE]})
    faults = {
        "unset": (UNSET, "never given a value. The compiler suspects product."),
        "past-the-end": (PAST_THE_END, "outside an array"),
        "overflow": (C % 'printf("%d", n * 2000000000);', "does not fit"),
        "no-ampersand": (C % 'scanf("%d", n); sscanf("1", "%d", n);', "& in scanf"),
    }
    for name, (source, _) in faults.items():
        course.hand_in(name, source, "task.c")
    course.hand_in("unset-heap", C % 'int *a = malloc(400000); printf("%d", a[n * 999] | 1);', "task.c")
    course.hand_in(
        "array", "#include <array>\nint main() { std::array<int, 2> a{}; int n = 2;\na[n] = 1; }", "task.cpp"
    )
    results = course.results()
    for name, (_, words) in faults.items():
        [said] = advice(results[name])
        assert words in said and "line 4 of task.c" in said
    assert "never given a value" in advice(results["unset-heap"])[0]
    assert (
        "outside an array, a string or a block of memory. See line 3 of task.cpp"
        in advice(results["array"])[0]
    )
    assert {result["score"] for result in results.values()} == {0}


def test_nothing_is_claimed_of_a_program_that_is_only_wrong(course):
    course.add_exercise({"cases": [CASE]})
    bodies = {
        "leaks": 'printf("%d", !malloc(n));',
        "prints-an-address": 'printf("%p", (void *) &n);',
        "large-stack": 'int a[9000000]; for (int i = 0; i < 9000000; i++) a[i] = i; printf("%d", a[n]);',
        "reports-an-error": 'fputs("runtime error: division by zero", stderr); return 1;',
    }
    bodies["jumps"] = (
        "static jmp_buf back;"
        "void down(int n) { char a[99] = {0}; puts(a); if (n) down(n - 1); longjmp(back, 1); }"
        "void wide(void) { char b[3000] = {0}; puts(b); } if (!setjmp(back)) down(9); wide();"
    )
    for name, body in bodies.items():
        course.hand_in(name, "#include <setjmp.h>\n" + C % body, "task.c")
    results = course.results()
    assert "compile_error" not in {each["cases"][0]["verdict"] for each in results.values()}
    assert {name: (each["score"], advice(each)) for name, each in results.items()} == dict.fromkeys(
        bodies, (0, [""])
    )


def test_students_read_it_of_visible_cases_only(course):
    small = {"input": "1", "output": "2"}
    course.add_exercise({"cases": [small, CASE]})
    file = course.hand_in("student", PAST_THE_END, "task.c")
    polish = " ".join(course.grader("check", file, "--locale", "pl").stdout.split())
    assert "Zobacz wiersz 4 w pliku task.c. To zachowanie niezdefiniowane" in polish
    for hidden in (False, True):
        course.add_exercise({"cases": [small, CASE | {"hidden": hidden}]})
        first, second = advice(course.results("--feedback", f"feedback-{hidden}")["student"])
        assert not first and "line 4" in second
        [page] = (course.root / f"feedback-{hidden}").glob("**/*.html")
        assert ("undefined behaviour" in page.read_text("utf-8")) is not hidden


def test_only_a_failing_program_is_built_again_and_only_twice(course, tmp_path):
    env = logging_compiler(tmp_path)
    course.add_exercise({"cases": [{"input": str(n), "output": str(2 * n)} for n in range(1, 6)]})
    course.hand_in("right", C % 'printf("%d", 2 * n);', "task.c")
    course.hand_in("wrong", C % 'puts("0");', "task.c")
    course.results("--unconfined", "--no-cache", env=env)
    assert (tmp_path / "log").read_text().count("-fsanitize") == 2


@pytest.mark.parametrize(("refused", "is_said"), [("-fsanitize", False), ("-ftrivial-auto-var-init", True)])
def test_a_compiler_with_fewer_means(course, tmp_path, refused, is_said):
    course.add_exercise({"cases": [CASE]})
    course.hand_in("student", PAST_THE_END, "task.c")
    result = course.results("--unconfined", env=logging_compiler(tmp_path, refused))["student"]
    assert (result["cases"][0]["verdict"], any(advice(result))) == ("wrong_answer", is_said)


def test_a_courses_own_command_is_left_alone(course):
    course.put("grader.yaml", "languages: {c: {compile: 'gcc -o {binary} {sources}'}}")
    course.add_exercise({"cases": [CASE]})
    course.hand_in("student", PAST_THE_END, "task.c")
    result = course.results()["student"]
    assert (result["score"], advice(result)) == (0, [""])
