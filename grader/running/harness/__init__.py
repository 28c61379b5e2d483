"""Code that runs inside a Python program's own process, on the command line and in the browser.

It may be another interpreter than the grader's, and a student's file may shadow any module that is
not loaded yet. So these files import only each other, relatively, and built-in modules.
"""
