"""CSV with the place of every cell, so that one can be changed and every other byte kept."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.base import UsageError, decode_text
from grader.gradebook.rows import Changes, Row

SEPARATORS = ",;\t|"


class CsvFile(NamedTuple):
    name: str
    text: str
    encoding: str
    format: str = "csv"

    def rows(self, separator: str) -> Iterator[Row]:
        """Raises `UsageError` on reaching a quote that is never closed."""
        cell = re.compile(rf' *"((?:[^"]|"")*)"([^{separator}\r\n]*)|[^{separator}\r\n]*')
        at, line = 0, 1
        while at < len(self.text):
            cells, spans, start = [], [], at
            while match := cell.match(self.text, at):
                if match[1] is None and match[0].startswith('"'):
                    raise UsageError(f"{self.name}:{line}: a quote opens in this row, and is never closed.")
                cells.append(match[0] if match[1] is None else match[1].replace('""', '"') + match[2])
                spans.append(match.span())
                at = match.end() + 1
                if self.text[match.end() : at] != separator:
                    break
            at += self.text.startswith("\r\n", at - 1)
            yield Row(line, cells, spans)
            line += len(re.findall(r"\r\n|\r|\n", self.text[start:at]))

    def with_cells(self, separator: str, changes: Changes, kept: frozenset[int]) -> bytes:
        pieces, at = [], 0
        for row, cells in changes:
            width = len(row.spans)
            for column, value in sorted(cells.items()):
                start, end = row.spans[column] if column < len(row.spans) else (row.spans[-1][1],) * 2
                if re.search(rf'["\r\n{separator}]', value) or self.text[start:end].startswith('"'):
                    value = '"' + value.replace('"', '""') + '"'
                # Some programs leave out the empty cells that end a row.
                pieces += [self.text[at:start], separator * (column + 1 - width), value]
                at, width = end, max(width, column + 1)
        text = "".join(pieces) + self.text[at:]
        return ("\ufeff" * (self.encoding == "utf-16-be") + text).encode(self.encoding, "replace")


def read_csv(file: str, data: bytes, legacy_encoding: str) -> CsvFile:
    text, encoding, is_legacy = decode_text(data, legacy_encoding)
    if data.startswith(b"\xd0\xcf\x11\xe0") or "\0" in text:
        raise UsageError(f"{file} is neither CSV nor .xlsx. Open it, and save it as .xlsx with no password.")
    if is_legacy and "\ufffd" in text:
        raise UsageError(f"{file} is neither UTF-8 nor {encoding}. Save it as CSV UTF-8.")
    return CsvFile(file, text, "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else encoding)
