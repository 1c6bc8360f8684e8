"""Excel: text cells change in place. Formulas, styles, charts and images are not touched."""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from lxml import etree

from jtsimp.formats.cells import cell_blocks, chosen_cells, new_texts, no_such_field
from jtsimp.formats.inline import Block, replace_spans, splice
from jtsimp.formats.package import Package, set_text
from jtsimp.formats.source import Source
from jtsimp.record import JtsimpError, Rewrite

LONGEST_CELL = 32_767
_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
_SHARED = "xl/sharedStrings.xml"


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The workbook with its prose cells rewritten."""
    package = Package(source.read(), "xlsx")
    names = sorted(filter(_SHEET.fullmatch, package.parts), key=lambda name: (len(name), name))
    if not names:
        raise JtsimpError("damaged, or not an xlsx file (it has no sheet)")
    shared = package.xml(_SHARED).findall("{*}si") if _SHARED in package.parts else []
    found = False
    for name in names:
        sheet = package.xml(name)
        rows = [
            {_column(cell, index): cell for index, cell in enumerate(row.iterfind("{*}c"))}
            for row in sheet.iter("{*}row")
        ]
        strings = {
            cell: string for row in rows for cell in row.values() if (string := _string(cell, shared)) is not None
        }
        texts = [{column: _text(cell, strings) for column, cell in row.items()} for row in rows]
        chosen = chosen_cells(texts, source.fields)
        found = found or chosen is not None
        cells = [(r, c, rows[r][c]) for r, c in sorted(chosen or ()) if rows[r].get(c) in strings]
        if _rewrite_cells(cells, strings, rewrite):
            package.replace(name, sheet)
    if not found:
        raise no_such_field(source.fields)
    yield package.saved()


def _rewrite_cells(cells: list[tuple[int, int, Any]], strings: dict[Any, Any], rewrite: Rewrite) -> bool:
    """A shared string may serve other cells too, so a changed cell gets a copy of its own."""
    copies = {cell: deepcopy(strings[cell]) for _, _, cell in cells}
    blocks: list[Block] = []
    for row, column, cell in cells:
        number = cell.getparent().get("r", "")
        pieces = [(text.text or "", (cell, text)) for text in _runs(copies[cell])]
        blocks += cell_blocks(pieces, int(number) if number.isdecimal() else row + 1, column + 1)
    changed = new_texts(splice(blocks, rewrite).changes)
    for (_, text), changes in changed.items():
        set_text(text, replace_spans(text.text, changes))
    for cell in {cell for cell, _ in changed}:
        string = copies[cell]
        if sum(len(text.text or "") for text in _runs(string)) > LONGEST_CELL:
            raise JtsimpError(f"cell {cell.get('r')} would grow past Excel's limit of {LONGEST_CELL:,} characters")
        # Excel's record of how the old text was typed no longer fits it.
        etree.strip_elements(string, "{*}rPh")
        string.tag = cell.tag[:-1] + "is"
        cell.set("t", "inlineStr")
        cell[:] = [string]
    return bool(changed)


def _column(cell: Any, index: int) -> int:
    number = 0
    for letter in cell.get("r", "").rstrip("0123456789"):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1 if number else index


def _string(cell: Any, shared: list[Any]) -> Any:
    """The rich text of a cell that holds text and no formula."""
    kind, value = cell.get("t"), cell.findtext("{*}v") or ""
    if cell.find("{*}f") is not None:
        return None
    if kind == "s":
        if not value.isdecimal() or int(value) >= len(shared):
            raise JtsimpError(f"damaged: cell {cell.get('r')} points to a text that the file lacks")
        return shared[int(value)]
    if kind == "str":
        string = cell.makeelement(cell.tag[:-1] + "is")
        set_text(etree.SubElement(string, cell.tag[:-1] + "t"), value)
        return string
    return cell.find("{*}is")


def _runs(string: Any) -> list[Any]:
    return [*string.iterfind("{*}t"), *string.iterfind("{*}r/{*}t")]


def _text(cell: Any, strings: dict[Any, Any]) -> str:
    return "".join(text.text or "" for text in _runs(strings[cell])) if cell in strings else cell.findtext("{*}v") or ""
