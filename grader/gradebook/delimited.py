"""CSV with the place of every cell, so that one can be changed and every other byte kept."""

import codecs
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from grader.base import MIB, UsageError, decode_text

SEPARATORS = ",;\t|"
MAX_SHEET_MIB = 20


class Row(NamedTuple):
    line: int
    cells: list[str]
    spans: list[tuple[int, int]]
    """Where each cell stands in the text, its quotes included."""

    def cell(self, column: int | None) -> str:
        return self.cells[column].strip() if column is not None and column < len(self.cells) else ""


class CsvFile(NamedTuple):
    name: str
    text: str
    encoding: str

    def rows(self, separator: str) -> Iterator[Row]:
        """Raises `UsageError` on reaching a quote that is never closed."""
        cell = re.compile(rf' *"((?:[^"]|"")*)"([^{separator}\r\n]*)|[^{separator}\r\n]*')
        at, line = 0, 1
        while at < len(self.text):
            row, start = Row(line, [], []), at
            while match := cell.match(self.text, at):
                if match[1] is None and match[0].startswith('"'):
                    raise UsageError(f"{self.name}:{line}: a quote opens in this row, and is never closed.")
                row.cells.append(match[0] if match[1] is None else match[1].replace('""', '"') + match[2])
                row.spans.append(match.span())
                at = match.end() + 1
                if self.text[match.end() : at] != separator:
                    break
            at += self.text.startswith("\r\n", at - 1)
            line += len(re.findall(r"\r\n|\r|\n", self.text[start:at]))
            yield row

    def with_cells(self, separator: str, changes: list[tuple[Row, Mapping[int, str]]]) -> bytes:
        """`changes` gives rows in the file's order, each with its new cells by column."""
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


def read_csv(path: Path, legacy_encoding: str) -> CsvFile:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_SHEET_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_SHEET_MIB * MIB:
        raise UsageError(f"{path} is larger than the limit of {MAX_SHEET_MIB} MiB.")
    text, encoding, is_legacy = decode_text(data, legacy_encoding)
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or "\0" in text:
        raise UsageError(f"{path} is not a CSV file. Open it in a spreadsheet, and save it as CSV UTF-8.")
    if is_legacy and "\ufffd" in text:
        raise UsageError(f"{path} is neither UTF-8 nor {encoding}. Save it as CSV UTF-8.")
    return CsvFile(str(path), text, "utf-16-be" if data.startswith(codecs.BOM_UTF16_BE) else encoding)
