"""Knows when a program waits for input, without a clock.

`watching` adds to the program a shim in its own language: `python`, `c`, `java` or `node`. `prompts` uses
what that reports to tell prompts from answers.

A shim reads a first line of its own from standard input: `S` or `E`, then a seed for chance (0 for none;
Python has `Job.chance` instead). It prints READY, and hands out the rest one line at a time, as a terminal
does. Whenever the program asks for a new line, the shim flushes the program's output and prints WAITS. When
no line is left, `S` prints STOPPED and ends the program; `E` gives it the end of the input. So that a large
input stays quick, `E` stops watching after 10,000 lines.

A program can print these marks itself, but gains nothing that it could not get by reading.
"""
