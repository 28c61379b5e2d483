"""Hides runs of a list's items, so that editing a huge file costs no more than editing a small one."""

import os
import re
from collections.abc import Iterable, Iterator

from grader.base.yaml.editing import SavedText, lines_of


class FoldedYaml(SavedText):
    """Each run of whole items gives way to a comment, which an edit leaves where it is."""

    def __init__(self, data: bytes, runs: Iterable[range]) -> None:
        """A run is the rows from one item's start to a later one's. The file must have no alias."""
        super().__init__(data)
        self._sign = f"# {os.urandom(8).hex()} "
        self.runs = [run for run in runs if not self.is_legacy and self._is_between_dashes(run)]
        line_end = "\r\n" if "\r\n" in self._text else "\n"
        shown, row = [], 0
        for number, run in enumerate(self.runs):
            shown += [*self._lines[row : run.start], f"{self._sign}{number}{line_end}"]
            row = run.stop
        self.data = "".join(shown + self._lines[row:]).encode() if self.runs else data

    def _is_between_dashes(self, run: range) -> bool:
        return bool(run) and all(re.match(" *- ", self._lines[row]) for row in (run.start, run.stop))

    def origins(self, edited: bytes) -> Iterator[range | str]:
        """For each line of the edited `data`: the run that it stands for, or else itself."""
        for line in lines_of(edited.decode()):
            yield self.runs[int(line[len(self._sign) :])] if line.startswith(self._sign) else line

    def unfolded(self, edited: bytes) -> bytes:
        parts = (
            each if isinstance(each, str) else "".join(self._lines[each.start : each.stop])
            for each in self.origins(edited)
        )
        return self.encoded("".join(parts))
