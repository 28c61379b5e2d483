"""Every built-in language, through the real command."""

import os
import sys

import pytest

from support.tools import linux_only, require_tool

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="no Windows toolchains in CI")

C = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
C += 'int main(void) { int n; scanf("%%d", &n); %s }\n'
CPP = "#include <iostream>\n#include <vector>\nint main() { int n; std::cin >> n; %s }\n"
JAVA = (
    "package school.lab;\n// public class Comment {}\nclass Helper {}\npublic final class Any {\n"
    "public static void main(String[] a) { int n = new java.util.Scanner(System.in).nextInt(); %s } }\n"
)
JS = "const n = +require('fs').readFileSync('/dev/stdin', 'utf8'); %s\n"
LANGUAGES = {
    "c": ("gcc", C, {
        "passed": 'system("pause"); printf("%d żółć", 2 * n);',
        "wrong_answer": 'puts("0");',
        "runtime_error": "abort();",
        "memory_limit": "char *p = malloc(n * 20000000); memset(p, 1, n * 20000000); puts(p + n * 19999999);",
        "compile_error": "oops",
    }),
    "cpp": ("g++", CPP, {
        "passed": 'std::cout << 2 * n << " żółć";',
        "memory_limit": "std::vector<char> v(n * 1000000000LL); std::cout << v[n];",
        "compile_error": "oops",
    }),
    "java": ("javac", JAVA, {
        "passed": 'System.out.printf("%.0f żółć", 2.0 * n);',
        "runtime_error": "throw new IllegalStateException();",
        "memory_limit": "System.out.println(new long[n * 10_000_000].length);",
        "compile_error": "oops",
    }),
    "js": ("node", JS, {
        "passed": "console.log(2 * n, 'żółć');",
        "runtime_error": "null.x;",
        "memory_limit": "const all = []; for (let i = 0; i < 100; i++) all.push(new Array(1e6).fill(i));",
        "compile_error": "}",
    }),
}  # fmt: skip


@pytest.mark.parametrize("extension", LANGUAGES)
def test_verdicts(course, extension):
    tool, template, bodies = LANGUAGES[extension]
    require_tool(tool)
    course.add_exercise(
        {"limits": {"memory": 128, "time": 5}, "cases": [{"input": "21", "output": "42 żółć"}]}
    )
    for verdict, body in bodies.items():
        course.hand_in(verdict, template % body, f"task.{extension}")
    results = course.results()
    assert {student: result["cases"][0]["verdict"] for student, result in results.items()} == {
        v: v for v in bodies
    }
    assert course.results() == results


def test_c_may_have_several_files_and_recurse_deeply(course):
    require_tool("gcc")
    course.add_doubling()
    course.hand_in("student", "int deep(int n);\n", "deep.h")
    deep = "int deep(int n) { volatile char pad[100]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 42; }\n"
    course.hand_in("student", deep, "deep.c")
    source = '#include "deep.h"\n' + C % 'printf("%d", deep(500000));'
    assert course.verdicts(source, name="task.c") == ["passed"]


@linux_only
def test_the_compiler_is_confined(course):
    require_tool("gcc")
    course.add_doubling()
    source = C % f'printf("%d",\n#include "{course.put("reference/answer.txt", "42")}"\n);'
    assert course.verdicts(source, name="task.c") == ["compile_error"]
    assert course.verdicts(source, "--unconfined", name="task.c") == ["passed"]


def test_a_missing_toolchain_is_no_zero(course):
    course.add_doubling()
    course.hand_in("student", C % "", "task.c")
    result = course.results(env={"PATH": os.devnull})["student"]
    assert (result["status"], result["score"]) == ("needs_review", None)
    assert "Install GCC" in result["notes"][0]


def test_a_broken_toolchain_is_no_zero(course):
    require_tool("gcc")
    course.put(
        "grader.yaml", "languages:\n  c:\n    compile: [gcc, -no-such-flag, -o, '{binary}', '{sources}']\n"
    )
    course.add_doubling()
    course.hand_in("student", C % 'puts("42");', "task.c")
    result = course.results(status=3)["student"]
    assert result["score"] is None
    assert "no-such-flag" in result["cases"][0]["message"]


def test_a_course_can_add_a_language(course):
    require_tool("perl")
    course.put("grader.yaml", "languages:\n  perl:\n    extensions: [.pl]\n    run: [perl, '{entry}']\n")
    course.add_doubling()
    assert course.verdicts("print 2 * <STDIN>;", name="task.pl") == ["passed"]


@pytest.mark.parametrize("printing", ["console.log(text)", "console.log(); fs.writeSync(1, text)"])
def test_node_loses_no_output_when_the_program_exits(course, printing):
    require_tool("node")
    course.add_exercise({"cases": [{"input": "1000000"}]}, "print('x' * int(input()))")
    source = JS % f"const fs = require('fs'), text = 'x'.repeat(n); {printing}; process.exit(0);"
    assert course.verdicts(source, name="task.js") == ["passed"]


def test_void_main_has_no_exit_status_of_its_own(course):
    require_tool("gcc")
    course.add_doubling()
    sources = {
        "plain": 'void main() { printf("42"); /* exit(1); */ }',
        "exits": 'void main() { printf("42"); exit(1); }',
        "crashes": 'void main() { printf("42"); fflush(stdout); abort(); }',
        "returns": '// void main()\nint main() { return printf("42"); }',
    }
    for student, source in sources.items():
        course.hand_in(student, "#include <stdio.h>\n#include <stdlib.h>\n" + source, "task.c")
    verdicts = {student: result["cases"][0]["verdict"] for student, result in course.results().items()}
    assert verdicts == dict.fromkeys(sources, "runtime_error") | {"plain": "passed"}


def test_what_only_windows_has_is_no_zero(course):
    require_tool("gcc")
    require_tool("g++")
    course.add_doubling()
    course.hand_in("conio.h", "#include <conio.h>\n" + C % "getch();", "task.c")
    course.hand_in("Windows.h", "#include <Windows.h>\n" + CPP % "", "task.cpp")
    course.hand_in("scanf_s", C % 'scanf_s("%d", &n);', "task.c")
    course.hand_in("printf_s", CPP % 'printf_s("42");', "task.cpp")
    course.hand_in("msvcrt", "import msvcrt\nprint(42)\nmsvcrt.getch()", "task.py")
    course.hand_in("misspelt", "#include <stdoi.h> // not conio.h\n" + C % "", "task.c")
    results = course.results(status=3)
    assert results.pop("misspelt")["score"] == 0
    assert len(results) == 5
    for name, result in results.items():
        assert result["score"] is None
        assert f"uses {name}, which only Windows has" in result["notes"][0]


@pytest.mark.slow
def test_a_closing_pause_in_java_is_forgiven_after_the_right_answer(course):
    require_tool("javac")
    course.add_doubling()
    pause = "new java.util.Scanner(System.in).nextLine();"
    endings = {
        "right": "System.out.println(2 * n);" + pause,
        "wrong": "System.out.println(n);" + pause,
        "empty-list": "System.out.println(2 * n); java.util.List.of().iterator().next();",
    }
    for student, ending in endings.items():
        course.hand_in(student, JAVA % ending, "task.java")
    results = course.results()
    verdicts = {student: result["cases"][0]["verdict"] for student, result in results.items()}
    assert verdicts == dict.fromkeys(endings, "runtime_error") | {"right": "passed"}
    assert "forgiven" in results["right"]["notes"][0]
    course.add_doubling(strict=True)
    assert course.results()["right"]["score"] == 0
