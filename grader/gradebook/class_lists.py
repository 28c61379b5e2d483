"""Finds the people in a roster or a grade sheet, whatever its separator, title rows and language."""

import contextlib
import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.base import MIB, UsageError, listed, squeezed
from grader.gradebook.delimited import SEPARATORS, read_csv
from grader.gradebook.late_cells import lateness_in_clock, lateness_in_status
from grader.gradebook.rows import Changes, Document, Row
from grader.model import Person, Roster

MAX_SHEET_MIB = 20
_HEADER_ROWS = 30
_SURNAMES = ("lastname", "surname")
"""Beside these, `Name` holds the first name."""
# English, Polish and German; the likeliest first.
_HEADERS = {
    "id": "Identifier, Identyfikator, ID, Kennung, Student ID, SID, User ID, ID number, Numer ID, Nr albumu, "
    "Numer albumu, Nr indeksu, Numer indeksu, Indeks, Matrikelnummer, OrgDefinedId, SIS User ID, "
    "Username, Login, SIS Login ID, Nazwa użytkownika, Anmeldename, Email, Email address, Adres e-mail, "
    "E-Mail-Adresse",
    "name": "Full name, Imię i nazwisko, Nazwisko i imię, Nazwisko imię, Imię nazwisko, Pełna nazwa, "
    "Vollständiger Name, Student name, Student, Uczeń, Last name, Surname, Nazwisko, Nachname, Name",
    "first name": "First name, Imię, Imiona, Vorname",
    "group": "Group, Grupa, Gruppe, Class, Klasa, Klasse",
    "grade": "Grade, Ocena, Bewertung, Score, Points, Punkty, Wynik, Punkte",
    "max": "Maximum Grade, Maksymalna ocena, Ocena maksymalna, Bestwertung, Max score, Max points, Max",
    "scale": "Scale, Skala",
    "status": "Status, Stan",
    "late": "Lateness (H:M:S)",
    "open": "Grade can be changed, Ocena może być zmieniona, Bewertung kann geändert werden",
    "feedback": "Feedback comments, Komentarz zwrotny, Komentarze zwrotne, Feedback als Kommentar, Feedback, "
    "Informacja zwrotna",
}


class ClassList(NamedTuple):
    document: Document
    separator: str
    header: Row
    columns: Mapping[str, int]
    """By role, of those that were found."""
    roster: Roster
    rows: list[Row]
    """One for each person in the roster."""
    other_rows: list[Row]
    """Those below the header that are nobody's."""

    def with_cells(self, changes: Changes) -> bytes:
        """The whole file, with nothing else changed."""
        identity = frozenset(self.columns.get(role, -1) for role in ("id", "name", "first name", "group"))
        return self.document.with_cells(self.separator, changes, identity)


def open_list(path: Path, legacy_encoding: str, named: Mapping[str, str], tab: str | None) -> Document:
    """Of a workbook, the `tab` that was named, or the only one that lists people."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_SHEET_MIB * MIB + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_SHEET_MIB * MIB:
        raise UsageError(f"{path} is larger than the limit of {MAX_SHEET_MIB} MiB.")
    if not data.startswith(b"PK\x03\x04"):
        if tab:
            raise UsageError(f"{path} is no workbook, so it has no tabs. Leave out --tab.")
        return read_csv(str(path), data, legacy_encoding)
    from grader.gradebook.workbooks import read_tabs

    tabs = read_tabs(str(path), data)
    if tab:
        chosen = [each for each in tabs if each.title.strip().casefold() == tab.strip().casefold()]
    else:
        tabs = [each for each in tabs if not each.is_hidden]
        chosen = [each for each in tabs if _find_header(each, named)] or tabs
    if not tabs:
        raise UsageError(f"{path} is empty.")
    if len(chosen) != 1:
        titles = [each.title for each in chosen or tabs]
        problem = "several tabs that may list the class" if chosen else f"no tab `{tab}` that holds anything"
        raise UsageError(
            f'{path} has {problem}. Name one, as in: --tab "{titles[0]}"\nThey are: {listed(titles, 50)}'
        )
    return chosen[0]


def read_roster(document: Document, named: Mapping[str, str]) -> Roster:
    """A table with a header, or just a name, or an id and a name, on each line."""
    if named or _find_header(document, named):
        return read_class_list(document, named).roster
    separator = max(SEPARATORS, key=document.text.count)
    people = []
    for row in document.rows(separator):
        cells = [cell.strip() for cell in row.cells if cell.strip()]
        if len(cells) > 3:
            raise UsageError(_no_header(document, named))
        if any(map(squeezed, cells)):
            cells[0] = re.sub(r"^\d{1,3}[.)] +", "", cells[0])  # A numbered list, pasted from a register.
            has_id = len(cells) > 1 and re.search(r"\d", cells[0])
            name = " ".join(cells[1:] if has_id else cells)
            people.append(Person(cells[0] if has_id else name, name))
    if not people:
        raise UsageError(f"{document.name} is empty.")
    return Roster(tuple(people), document.name)


def read_class_list(document: Document, named: Mapping[str, str]) -> ClassList:
    """`named` holds the headers that the user gave, by role."""
    found = _find_header(document, named)
    if found is None:
        raise UsageError(_no_header(document, named))
    separator, header, columns = found
    spellings = [squeezed(cell) for cell in header.cells]
    body = [
        row
        for row in document.rows(separator)
        if row.line > header.line and any(map(str.strip, row.cells)) and row.cells != header.cells
    ]
    system = _system(header, columns, body)
    alias_spellings = _spellings("id")
    aliases = [
        at for at, spelling in enumerate(spellings) if spelling in alias_spellings or at == columns.get("id")
    ]
    people, rows, other_rows = [], [], []
    for row in body:
        _require_sound(document, header, row, columns, separator)
        if person := _person(row, columns, aliases, system):
            people.append(person)
            rows.append(row)
        else:
            other_rows.append(row)
    if not people:
        raise UsageError(f"{document.name} lists nobody below its header (line {header.line}).")
    people = people if system else _with_classes(people)
    _require_distinct_ids(document, people, rows)
    roster = Roster(tuple(people), document.name, system)
    return ClassList(document, separator, header, columns, roster, rows, other_rows)


def is_points_possible(row: Row) -> bool:
    """Canvas's row of maximums."""
    return any(cell.lower().split() == ["points", "possible"] for cell in row.cells)


def _require_sound(
    document: Document, header: Row, row: Row, columns: Mapping[str, int], separator: str
) -> None:
    place, id = f"{document.name}:{row.line}", row.cell(columns.get("id"))
    if any(at in row.formulas and row.cell(at).startswith("=") for at in map(columns.get, ("id", "name"))):
        raise UsageError(f"{place}: a formula's result is missing. Open the workbook, and save it again.")
    if any(cell.strip() for cell in row.cells[len(header.cells) :]):
        raise UsageError(f"{place}: more cells than the header has. Quote any cell that holds {separator!r}.")
    if re.fullmatch(r"\d([.,]\d+)?E\+\d+", id):
        raise UsageError(f"{place}: a spreadsheet has rounded an id to {id}. Download the sheet again.")


def _find_header(document: Document, named: Mapping[str, str]) -> tuple[str, Row, dict[str, int]] | None:
    """The row, under any separator, that holds the most known headers."""
    wanted = {role: [squeezed(named[role])] if role in named else _spellings(role) for role in _HEADERS}
    best = None
    for separator in SEPARATORS:
        # A quote that seems unclosed may only mean that this is not the separator.
        with contextlib.suppress(UsageError):
            for row in itertools.islice(document.rows(separator), _HEADER_ROWS):
                columns = _columns(row, wanted, named)
                is_header = columns.keys() & {"id", "name"} and columns.keys() >= named.keys()
                if is_header and (best is None or len(columns) > len(best[2])):
                    best = separator, row, columns
    return best


def _columns(row: Row, wanted: Mapping[str, list[str]], named: Mapping[str, str]) -> dict[str, int]:
    spellings = [squeezed(cell[:200]) for cell in row.cells]
    columns: dict[str, int] = {}
    for role, options in wanted.items():
        found = [at for option in options for at, spelling in enumerate(spellings) if spelling == option]
        if not found and role in named:
            # Canvas adds the assignment's number to its name.
            bare = [squeezed(re.sub(r"\(\d+\)\s*$", "", cell[:200])) for cell in row.cells]
            found = [bare.index(options[0])] if bare.count(options[0]) == 1 else []
        if role == "first name" and "name" in columns and spellings[columns["name"]] in _SURNAMES:
            found += [at for at, spelling in enumerate(spellings) if spelling == "name"]
        if found:
            columns[role] = found[0]
    return columns


def _spellings(role: str) -> list[str]:
    return [squeezed(header) for header in _HEADERS[role].split(", ")]


def _system(header: Row, columns: Mapping[str, int], body: list[Row]) -> str:
    spellings = set(map(squeezed, header.cells))
    ids = [row.cell(columns.get("id")) for row in body]
    has_assignments = any(re.search(r"\(\d+\)\s*$", cell) for cell in header.cells)
    if {"id", "section"} <= spellings and ("student" in spellings or has_assignments):
        return "Canvas"
    if "id" in spellings and any(map(is_points_possible, body)) and not re.search(r"[^\d.]", "".join(ids)):
        return "Canvas"
    # Moodle writes one word, in the teacher's language, before each number.
    prefixes = {squeezed(match[1]) for id in ids if (match := re.fullmatch(r"(\D{3,})\d+", id))}
    if len(prefixes) != 1:
        return ""
    is_known = prefixes.pop().startswith(("partic", "uczest", "teilnehm"))
    return (
        "Moodle"
        if is_known or ("max" in columns and all(re.fullmatch(r"\D{3,}\d+|", id) for id in ids))
        else ""
    )


def _person(row: Row, columns: Mapping[str, int], aliases: list[int], system: str) -> Person | None:
    id, name = _plain_id(row.cell(columns.get("id"))), row.cell(columns.get("name"))
    first_name = row.cell(columns.get("first name"))
    name = name if first_name in name.replace(",", " ").split() else f"{first_name} {name}".strip()
    if system:
        number = re.search(r"\d+$", id)
        id = number[0] if number else ""
        if not id:
            return None
    others = tuple(_plain_id(row.cell(column)) for column in aliases if row.cell(column))
    group = row.cell(columns.get("group"))
    lateness = lateness_in_clock(row.cell(columns.get("late")))
    if system == "Moodle" and "status" in columns:
        lateness = lateness_in_status(row.cell(columns["status"]))
    person = Person(id or name, " ".join(name.split()) or id, others, group, lateness)
    return person if squeezed(id + name) else None


def _plain_id(text: str) -> str:
    """Spreadsheets and scripts write 123 as `123.0`, and keep the zeros of 0123 by `'0123` or `="0123"`."""
    match = re.fullmatch(r"""(\d+)[.,]0{1,2}|="(\d+)"|'(\d+)""", text)
    return "".join(match.groups("")) if match else text


def _with_classes(people: list[Person]) -> list[Person]:
    """Where each class counts from 1, the id is `3b/7`, as in class folders."""
    if len({person.id for person in people}) == len(people):
        return people
    return [
        person._replace(id=f"{person.group}/{person.id}", aliases=tuple({*person.aliases} - {person.id}))
        if person.group and re.fullmatch(r"\d{1,3}", person.id)
        else person
        for person in people
    ]


def _require_distinct_ids(document: Document, people: list[Person], rows: list[Row]) -> None:
    lines: dict[str, int] = {}
    for person, row in zip(people, rows, strict=True):
        if person.id != person.name and (first := lines.setdefault(person.id, row.line)) != row.line:
            raise UsageError(
                f"{document.name}:{row.line}: the id {person.id} is also on line {first}. Remove one row."
            )


def _no_header(document: Document, named: Mapping[str, str]) -> str:
    lines = document.text.splitlines()[:_HEADER_ROWS]
    widest = max(
        lines, key=lambda line: len(re.findall(rf"[{SEPARATORS}][^{SEPARATORS}\d]{{2}}", line)), default=""
    )
    if not widest.strip():
        return f"{document.name} is empty."
    if re.fullmatch(r'"[^"]*,(?:[^"]|"")*";*', widest):
        return f"{document.name} has whole rows in single cells, as Excel may save it. Download it again."
    sought = listed(f"`{header}`" for header in named.values())
    lack = (
        f"no row holds {sought} beside the students' ids or names"
        if named
        else "no header names the students' ids"
    )
    return (
        f"{document.name}: {lack}. Name the columns as the sheet spells them, as in: "
        f'--column id="Student no" --column grade=Points\nThe header seems to be: {widest[:300]}'
    )
