import pytest

from grader.running.java_source import main_class, with_proper_names

MAIN = "public static void main(String[] a) {}"


@pytest.mark.parametrize(
    ("source", "file", "main"),
    [
        (f"public class Żółw {{ {MAIN} }}", "Żółw.java", "Żółw"),
        (f"class Quiet {{ {MAIN} }}", "task.java", "Quiet"),
        (f"/* package x; */ package a . b;\nimport a.C;\npublic class P {{ {MAIN} }}", "P.java", "a.b.P"),
        (f"class A {{ String s = \"public class B {{\"; char c = '}}'; {MAIN} }}", "task.java", "A"),
        (f"public class Box<T> {{ Object o = Box.class; }} class Run {{ {MAIN} }}", "Box.java", "Run"),
        (f"public class Outer {{ public static class Inner {{ {MAIN} }} }}", "Outer.java", "Outer$Inner"),
        (f"class Trial {{ {MAIN} }} public record Real(int x) {{ {MAIN} }}", "Real.java", "Real"),
    ],
)
def test_the_file_and_the_main_class_come_from_the_source(source, file, main):
    assert list(with_proper_names({"task.java": source.encode()})) == [file]
    assert main_class("task.java", source.encode()) == main
