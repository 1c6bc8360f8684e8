"""Markdown: prose changes in place, and every other byte stays."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import NamedTuple

import tree_sitter_markdown
from tree_sitter import Language, Node, Parser

from jtsimp.formats import html
from jtsimp.formats.inline import Block, Change, Piece, Places, replace_spans, soft_lines, splice, with_ruby
from jtsimp.formats.source import Source
from jtsimp.record import JtsimpError, Rewrite, Span

DEEPEST_NESTING = 40
LONGEST_PARAGRAPH = 20_000
_EMPHASIS = {"strong_emphasis": "strong", "emphasis": "em", "strikethrough": "del"}
_LINKS = {"inline_link", "full_reference_link"}
_KEPT_TAG = re.compile(rb"<(/?)(ruby|code|kbd|keep|rt|rp)\b", re.IGNORECASE)
_TOO_DEEP = re.compile(
    rf"^(?:[ \t]*(?:>|[-+*][ \t]|\d+[.)][ \t])){{{DEEPEST_NESTING}}}|^[ \t]{{{4 * DEEPEST_NESTING}}}[-+*\d]",
    re.MULTILINE,
)
_TRAILING = re.compile(r"(?:＜＝[^＞]*＞| )+$")
_SPECIAL = re.compile(r"[\\`*_\[\]<>|~$&!#]")


class Handle(NamedTuple):
    """Where a piece stands, and the innermost emphasis around it."""

    span: Span
    text: str
    emphasis: "tuple[str, Span, Span] | None"


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The document with its prose rewritten."""
    text = source.text().text
    if _TOO_DEEP.search(text):
        raise JtsimpError(f"lists or quotations are nested deeper than the limit of {DEEPEST_NESTING}")
    changes, glossary = splice([*_Reader(text).blocks(), Block([], closes=True)], rewrite)
    newline = "\r\n" if "\r\n" in text else "\n"
    replacements = {span: new for change in changes for span, new in _replacements(change, text, newline)}
    text = replace_spans(text, replacements.items())
    if glossary:
        text = text.rstrip("\r\n") + 2 * newline + f"  {newline}".join(_escape(line, "") for line in glossary) + newline
    yield text.encode()


def _escape(text: str, original: str) -> str:
    """What the piece held already has been shown to be no markup; anything else that could be is escaped."""
    return _SPECIAL.sub(lambda mark: mark[0] if mark[0] in original else "\\" + mark[0], text)


def _replacements(change: Change, text: str, newline: str) -> Iterator[tuple[Span, str]]:
    handle = change[0].handle
    if not isinstance(handle, Handle):
        yield html.replacement(change)
        return
    new = with_ruby(change[1], lambda part: _escape(part, handle.text)).replace("\n", "  " + newline)
    if text[handle.span[0] - 1 : handle.span[0]] in ("", "\n") and new[:1] != handle.text[:1]:
        new = re.sub(r"^(\d*)([-+=.)])", r"\1\\\2", new)
    if handle.emphasis:
        tag, opener, closer = handle.emphasis
        # **手当＜＝…＞**を is not emphasis: a delimiter between punctuation and a letter neither opens nor closes.
        moved = (
            _TRAILING.search(new)
            if handle.span[1] == closer[0] and text[closer[1] : closer[1] + 1] not in ("*", "_", "~")
            else None
        )
        if moved and moved.start():
            yield (closer[1], closer[1]), moved[0]
            new = new[: moved.start()]
        edges = (
            (opener[1] == handle.span[0], new[:1], handle.text[0]),
            (closer[0] == handle.span[1], new[-1:], handle.text[-1]),
        )
        if any(touches and now != was and unicodedata.category(now or " ")[0] in "PSZ" for touches, now, was in edges):
            yield from ((opener, f"<{tag}>"), (closer, f"</{tag}>"))
    yield handle.span, new


@cache
def _parsers() -> tuple[Parser, Parser]:
    return Parser(Language(tree_sitter_markdown.language())), Parser(Language(tree_sitter_markdown.inline_language()))


class _Reader:
    """Finds the prose. The parser counts in bytes, and everything else in characters."""

    def __init__(self, text: str) -> None:
        self._text, self._bytes, self._places = text, text.encode(), Places(text)
        self._line_bytes = [0, *accumulate(len(line) + 1 for line in self._bytes.split(b"\n"))]

    def blocks(self) -> Iterator[Block]:
        stack = [_parsers()[0].parse(self._bytes + b"\n").root_node]
        while stack:
            node = stack.pop()
            if node.type == "html_block":
                start, end = self._at(node.start_byte), self._at(node.end_byte)
                yield from html.blocks(self._text[start:end], self._places, start)
            elif node.type in ("inline", "pipe_table_cell"):
                is_paragraph = bool(
                    node.parent
                    and node.parent.type == "paragraph"
                    and node.parent.parent
                    and node.parent.parent.type != "setext_heading"
                )
                yield from soft_lines(self._lines(node), breakable=is_paragraph)
            else:
                stack += reversed(node.children)

    def _at(self, byte: int) -> int:
        byte = min(byte, len(self._bytes))
        line = bisect_right(self._line_bytes, byte) - 1
        return self._places.starts[line] + len(self._bytes[self._line_bytes[line] : byte].decode())

    def _lines(self, node: Node) -> list[list[Piece]]:
        base, content = node.start_byte, self._bytes[node.start_byte : node.end_byte]
        if len(content) > 3 * LONGEST_PARAGRAPH:
            raise JtsimpError(
                f"line {node.start_point.row + 1}: a paragraph is longer than the limit of {LONGEST_PARAGRAPH:,} characters"
            )
        # The > or indentation that continues a block is no part of its text.
        margins = [(child.start_byte, child.end_byte) for child in node.children if child.type == "block_continuation"]
        lines: list[list[Piece]] = [[]]
        keeping: list[bytes] = []
        for start, end, kind, emphasis, marked in self._stretches(_parsers()[1].parse(content).root_node, base):
            if kind == "html_tag":
                if tag := _KEPT_TAG.match(self._bytes, start, end):
                    keeping = keeping[:-1] if tag[1] else [*keeping, tag[2].lower()]
                lines += [[]] * self._bytes.startswith((b"<br", b"<BR"), start)
                continue
            for index, line in enumerate(re.finditer(rb"(?:^|(?<=\n))[^\n]*", self._bytes[start:end])):
                lines += [[]] * bool(index)
                left = next(
                    (margin[1] for margin in margins if margin[0] == start + line.start()), start + line.start()
                )
                right = start + line.start() + len(line[0].rstrip(b"\r ") if line.end() < end - start else line[0])
                span = (self._at(left), self._at(right))
                if left < right and kind != "hard_line_break" and keeping[-1:] not in ([b"rt"], [b"rp"]):
                    text = self._text[slice(*span)]
                    kept = kind != "text" or bool(keeping)
                    lines[-1].append(
                        Piece(text, Handle(span, text, emphasis), *self._places(span[0]), None, kept, marked)
                    )
        return lines

    def _stretches(
        self, root: Node, base: int
    ) -> Iterator[tuple[int, int, str, "tuple[str, Span, Span] | None", bool]]:
        """The text and the atoms of an inline tree in order, as byte ranges. Delimiters and destinations are left out."""
        stack: list[tuple[int, int, Node | None, tuple[str, Span, Span] | None, bool]] = [
            (0, root.end_byte, root, None, False)
        ]
        while stack:
            start, end, node, emphasis, marked = stack.pop()
            if node is None or not (
                node is root or node.type in _EMPHASIS or node.type in _LINKS or node.type == "link_text"
            ):
                yield base + start, base + end, node.type if node else "text", emphasis, marked
                continue
            children = node.named_children
            if node.type in _LINKS:
                stack += [
                    (child.start_byte, child.end_byte, child, emphasis, True)
                    for child in children
                    if child.type == "link_text"
                ]
                continue
            if node.type in _EMPHASIS:
                width = sum(child.type == "emphasis_delimiter" for child in children) // 2
                bounds = [self._at(base + byte) for byte in (start, start + width, end - width, end)]
                # ~~text~~ parses as one strikethrough inside another.
                outer = emphasis if emphasis and emphasis[0] == "del" == _EMPHASIS[node.type] else None
                opener, closer = (bounds[0] - bool(outer), bounds[1]), (bounds[2], bounds[3] + bool(outer))
                emphasis, marked = (_EMPHASIS[node.type], opener, closer), True
            for child in reversed(children):
                stack.append((child.end_byte, end, None, emphasis, marked))
                stack += [(child.start_byte, child.end_byte, child, emphasis, marked)] * (
                    child.type != "emphasis_delimiter"
                )
                end = child.start_byte
            stack.append((start, end, None, emphasis, marked))
