"""Each is handed in as task.java, and passes only under the right names for its file and main class."""

import pytest

from support.course_folder import CourseFolder
from support.tools import require_tool

pytestmark = pytest.mark.slow

MAIN = "public static void main(String[] a) { System.out.print(42); }"
OTHER_MAIN = MAIN.replace("42", "0")
SOURCES = {
    "Polish letters": f"public class Żółw {{ {MAIN} }}",
    "no public class": f"class Quiet {{ {MAIN} }}",
    "a package": f"/* package x; */ package a . b;\nimport java.util.List;\npublic class P {{ {MAIN} }}",
    "literals": f"class A {{ String s = \"public class B {{\"; char c = '}}'; {MAIN} }}",
    "main in another class": f"public class Box<T> {{ Object o = Box.class; }} class Run {{ {MAIN} }}",
    "main in an inner class": f"public class Outer {{ public static class Inner {{ {MAIN} }} }}",
    "a record": f"class Trial {{ {OTHER_MAIN} }} public record Real(int x) {{ {MAIN} }}",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    require_tool("javac")
    course = CourseFolder(tmp_path_factory.mktemp("java"))
    course.add_doubling(limits={"time": 5})
    for student, source in SOURCES.items():
        course.hand_in(student, source, "task.java")
    return course.results()


@pytest.mark.parametrize("student", SOURCES)
def test_the_file_and_the_main_class_come_from_the_source(results, student):
    assert results[student]["score"] == 1, results[student]
