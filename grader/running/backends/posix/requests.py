"""The files that tell a child what to run. Children put compiled code back in them, for later ones.

That happens before any program starts, and to us the code is only bytes.
"""

import contextlib
import marshal
import os
from collections.abc import Callable, Iterator, Sequence

from grader.model import Job
from grader.running.backends.posix.server.protocol import MARSHAL_VERSION
from grader.running.languages.launch import Launch
from grader.running.workspace import input_file

MAX_CALLS = 1000
# The last version of `marshal` in which equal texts always give equal bytes.
WITHOUT_REFERENCES = 2


class Requests:
    def __init__(self, new_file: Callable[[], int]) -> None:
        self.new_file = new_file
        self.last_launch: Launch | None = None
        self.request: int | None = None
        self.compiled_calls: dict[bytes, bytes] = {}

    @contextlib.contextmanager
    def files(self, launch: Launch, jobs: Sequence[Job]) -> Iterator[tuple[int, list[int]]]:
        """The request, and for warm runs through a kind's harness each job's call."""
        if self.request is None or launch != self.last_launch:
            self.close()
            start = launch.argv, launch.environment, launch.chance, launch.imports
            plain = marshal.dumps((*start, None), MARSHAL_VERSION)
            self.request, self.last_launch = input_file(plain, self.new_file), launch
        has_calls = launch.environment is None and jobs[0].harness
        texts = [
            marshal.dumps((job.harness, job.request, None), WITHOUT_REFERENCES) for job in jobs if has_calls
        ]
        calls: list[int] = []
        try:
            for text in texts:
                calls.append(input_file(self.compiled_calls.get(text, text), self.new_file))
            yield self.request, calls
            for text, file in zip(texts, calls, strict=True):
                if self.compiled_calls.get(text, text) == text and len(self.compiled_calls) < MAX_CALLS:
                    self.compiled_calls[text] = os.pread(file, os.fstat(file).st_size, 0)
        finally:
            for file in calls:
                os.close(file)

    def close(self) -> None:
        if self.request is not None:
            os.close(self.request)
        self.request = None
