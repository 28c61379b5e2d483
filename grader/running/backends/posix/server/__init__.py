"""The fork server: a small, freshly started interpreter that starts every program on POSIX systems.

A child inherits the server's memory, so the server reads no job: each child fetches its own after
the fork. Every import here makes each fork slower, and only the standard library is at hand.
"""
