"""Which cells of a table, or values of a record, are prose."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from jtsimp.formats.inline import Block, Change, Piece, plain
from jtsimp.record import JtsimpError, Span

_LONGEST_HEADER = 20
_PROSE = re.compile(r"[一-龥ァ-ヶ].*[ぁ-ん]|[ぁ-ん].*[一-龥。]", re.DOTALL)


def is_prose(text: str) -> bool:
    """A phrase has kana among its kanji. Codes, names and categories mostly have none, and stay."""
    return bool(_PROSE.search(text[:2000]))


def chosen_cells(rows: Sequence[dict[int, str]], fields: Sequence[str]) -> set[tuple[int, int]] | None:
    """The row and column of each cell to rewrite; None if no row names the fields. Titles may stand above the header."""
    if fields:
        header = next((i for i, row in enumerate(rows) if {*fields} <= {cell.strip() for cell in row.values()}), None)
        if header is None:
            return None
        columns = [column for column, name in rows[header].items() if name.strip() in fields]
        return {(index, column) for index in range(header + 1, len(rows)) for column in columns}
    filled = [[cell for cell in row.values() if cell.strip()] for row in rows]
    least = min(2, max(map(len, filled), default=0))
    header = next((index for index, cells in enumerate(filled[:-1]) if len(cells) >= least), None)
    if header is not None and any(len(cell) > _LONGEST_HEADER or "。" in cell for cell in filled[header]):
        header = None
    return {
        (index, column)
        for index, row in enumerate(rows)
        for column, cell in row.items()
        if index != header and is_prose(cell)
    }


def no_such_field(fields: Sequence[str]) -> JtsimpError:
    """The error for a `--field` that the file lacks."""
    return JtsimpError(f"no field is named {' and '.join(fields)}")


def cell_blocks(pieces: Sequence[tuple[str, object]], line: int, column: int) -> Iterator[Block]:
    """A cell is a document of its own. Each piece's handle is its owner and its span in the owner's text."""
    lines: list[list[Piece]] = [[]]
    for style, (text, owner) in enumerate(pieces):
        for match in re.finditer(r"[^\r\n]+|\n", text):
            if match[0] == "\n":
                lines.append([])
            else:
                lines[-1].append(Piece(match[0], (owner, match.span()), line, column, style))
    filled = [index for index, pieces_of_line in enumerate(lines) if pieces_of_line]
    for index in range(filled[0], filled[-1] + 1) if filled else ():
        yield Block(lines[index], opens=index == filled[0], closes=index == filled[-1])


def new_texts(changes: Sequence[Change]) -> dict[Any, list[tuple[Span, str]]]:
    """For each owner, the spans of its text that change and what they become."""
    texts: dict[Any, list[tuple[Span, str]]] = {}
    for piece, parts in changes:
        texts.setdefault(piece.handle[0], []).append((piece.handle[1], plain(parts)))
    return texts
