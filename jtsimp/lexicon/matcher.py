"""The matcher: longest match over dictionary forms, with context conditions. It serves every table."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from jtsimp.japanese.tokens import Parsed
from jtsimp.lexicon.pattern import IRREGULAR_STARTS, holds, parse_condition


class Row(Protocol):
    """What the matcher needs of a table's row: the context that must stand before and after it."""

    @property
    def before(self) -> str: ...
    @property
    def after(self) -> str: ...


R = TypeVar("R")


class Match(NamedTuple, Generic[R]):
    """The rows that are filed under the tokens from `start` up to `end`."""

    start: int
    end: int
    rows: Sequence[R]


class Matcher(Generic[R]):
    """Rows filed by word. A word matches whole tokens: as written, or with its last token in any inflection."""

    def __init__(self, rows: Iterable[tuple[str, R]]) -> None:
        self.rows: dict[str, list[R]] = {}
        for word, row in rows:
            self.rows.setdefault(word, []).append(row)
        self._prefixes = {word[:size] for word in self.rows for size in range(1, len(word))}
        self._openers = self._prefixes | self.rows.keys()
        # How a word goes on after a token of its own: only the irregular verbs change their first character.
        self._openings = self._openers | {
            word[:-2] + first
            for word in self.rows
            if word[-2:] in IRREGULAR_STARTS
            for first in IRREGULAR_STARTS[word[-2:]]
        }

    def starts(self, parsed: Parsed) -> list[int]:
        """The tokens at which a word may start."""
        rows, openers, openings, text, offsets = self.rows, self._openers, self._openings, parsed.text, parsed.offsets
        return [
            index
            for index, token in enumerate(parsed.tokens)
            if token.base in rows
            or (
                token.surface in openers
                and (token.surface in rows or text[offsets[index] : offsets[index + 1] + 1] in openings)
            )
        ]

    def at(self, parsed: Parsed, start: int) -> Iterator[Match[R]]:
        """The words that start at a token, longest first."""
        found, head = [], ""
        for end, token in enumerate(parsed.tokens[start:], start + 1):
            if token.base != token.surface and (rows := self.rows.get(head + token.base)):
                found.append(Match(start, end, rows))
            # できる is the potential of する: 提出できる is a form of 提出する.
            if head and token.lemma == "出来る" and (rows := self.rows.get(head + "する")):
                found.append(Match(start, end, rows))
            head += token.surface
            if rows := self.rows.get(head):
                found.append(Match(start, end, rows))
            if head not in self._prefixes:
                break
        return reversed(found)


def in_context(row: Row, parsed: Parsed, start: int, end: int) -> bool:
    """Whether the row's conditions hold around the tokens from `start` up to `end`."""
    return (not row.before or holds(parse_condition(row.before), parsed, start, -1)) and (
        not row.after or holds(parse_condition(row.after), parsed, end, 1)
    )
