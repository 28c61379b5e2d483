"""Changes cells inside an .xlsx file. Saving it anew through a library would lose its charts and shapes."""

import io
import posixpath
import re
import zipfile
from xml.dom.minidom import Document, Element, parseString

from openpyxl.utils import column_index_from_string, get_column_letter

from grader.gradebook.rows import Changes

_LONGEST_CELL = 32_767


def with_new_cells(workbook: bytes, title: str, changes: Changes, kept: frozenset[int]) -> bytes:
    """Formulas lose their saved results, but for the `kept` columns, so that none shows an outdated one."""
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(stream, "w") as new:
        sheets = _sheet_parts(old)
        for member in old.infolist():
            data = old.read(member)
            is_filled = member.filename == sheets[title]
            if is_filled or (member.filename in sheets.values() and re.search(rb"<(\w+:)?f[ >]", data)):
                sheet = parseString(data)
                rows = _numbered_rows(sheet)
                for row, cells in changes if is_filled else ():
                    for column, text in cells.items():
                        _write(sheet, _cell_at(sheet, rows[row.line], column), text)
                _forget_results(sheet, kept if is_filled else frozenset())
                data = sheet.toxml("UTF-8")
            new.writestr(member, data)
    return stream.getvalue()


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    def links(part: str) -> dict[tuple[str, str], str]:
        folder, name = posixpath.split(part)
        found = _all(
            parseString(archive.read(posixpath.join(folder, "_rels", f"{name}.rels"))), "Relationship"
        )
        return {
            (link.getAttribute("Id"), link.getAttribute("Type")): posixpath.normpath(
                posixpath.join(folder, link.getAttribute("Target"))
            ).lstrip("/")
            for link in found
        }

    [main] = [part for (_, kind), part in links("").items() if kind.endswith("/officeDocument")]
    parts = {id: part for (id, _), part in links(main).items()}
    return {
        sheet.getAttribute("name"): parts[value]
        for sheet in _all(parseString(archive.read(main)), "sheet")
        for name, value in sheet.attributes.items()
        if name.endswith(":id")
    }


def _numbered_rows(sheet: Document) -> dict[int, Element]:
    """A row or a cell may leave out its place, and then follows the last."""
    rows, line = {}, 0
    for row in _all(_all(sheet, "sheetData")[0], "row"):
        line, column = int(row.getAttribute("r") or line + 1), -1
        row.setAttribute("r", str(line))
        for cell in _all(row, "c"):
            column = _column(cell) if cell.getAttribute("r") else column + 1
            cell.setAttribute("r", f"{get_column_letter(column + 1)}{line}")
        rows[line] = row
    return rows


def _cell_at(sheet: Document, row: Element, column: int) -> Element:
    following = next((cell for cell in _all(row, "c") if _column(cell) >= column), None)
    if following is not None and _column(following) == column:
        return following
    cell = _element(sheet, row, "c")
    cell.setAttribute("r", get_column_letter(column + 1) + row.getAttribute("r"))
    styles = [row.getAttribute("s")] + [
        span.getAttribute("style")
        for span in _all(sheet, "col")
        if int(span.getAttribute("min")) <= column + 1 <= int(span.getAttribute("max"))
    ]
    if style := next(filter(None, styles), ""):
        cell.setAttribute("s", style)
    if row.hasAttribute("spans"):
        row.removeAttribute("spans")
    row.insertBefore(cell, following)
    return cell


def _write(sheet: Document, cell: Element, text: str) -> None:
    """Text is typed as text, so it never becomes a formula."""
    for child in list(cell.childNodes):
        cell.removeChild(child)
    if re.fullmatch(r"-?\d+([.,]\d+)?", text):
        cell.setAttribute("t", "n")
        holder, text = cell.appendChild(_element(sheet, cell, "v")), text.replace(",", ".")
    else:
        cell.setAttribute("t", "inlineStr")
        holder = cell.appendChild(_element(sheet, cell, "is")).appendChild(_element(sheet, cell, "t"))
        holder.setAttribute("xml:space", "preserve")
    text = re.sub("[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "", text)
    holder.appendChild(sheet.createTextNode(text[:_LONGEST_CELL]))


def _forget_results(sheet: Document, kept: frozenset[int]) -> None:
    for cell in _all(_all(sheet, "sheetData")[0], "c"):
        if _all(cell, "f") and _column(cell) not in kept:
            cell.setAttribute("t", "n")
            for result in _all(cell, "v"):
                cell.removeChild(result)


def _all(parent: Document | Element, name: str) -> list[Element]:
    return list(parent.getElementsByTagNameNS("*", name))


def _element(sheet: Document, relative: Element, name: str) -> Element:
    return sheet.createElementNS(
        relative.namespaceURI, f"{relative.prefix}:{name}" if relative.prefix else name
    )


def _column(cell: Element) -> int:
    return column_index_from_string(cell.getAttribute("r").rstrip("0123456789")) - 1
