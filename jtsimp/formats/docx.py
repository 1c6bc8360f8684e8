"""Word: the text of runs changes in place, and furigana become real ruby."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import takewhile
from typing import Any

from lxml import etree

from jtsimp.formats.inline import Block, Part, Piece, splice
from jtsimp.formats.package import Package, set_text
from jtsimp.formats.source import Source
from jtsimp.record import JtsimpError, Rewrite

_PROSE_PARTS = re.compile(r"word/(document|header|footer|footnotes|endnotes)\d*\.xml")
_DEFAULT_HALF_POINTS = 21


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The document with its prose rewritten: the body, then headers, footers and notes."""
    package = Package(source.read(), "docx")
    names = sorted(filter(_PROSE_PARTS.fullmatch, package.parts), key=lambda name: ("document" not in name, name))
    roots = {name: package.xml(name) for name in names}
    body = roots[names[0]].find("{*}body") if names else None
    if body is None:
        raise JtsimpError("damaged, or not a docx file (it has no document)")
    paragraphs = (paragraph for root in roots.values() for paragraph in root.iter(_tag(root, "p")))
    blocks = [block for number, paragraph in enumerate(paragraphs, 1) for block in _blocks(paragraph, number)]
    changes, glossary = splice([*blocks, Block([], closes=True)], rewrite)
    changed = {piece.handle.getroottree().getroot() for piece, _ in changes}
    for piece, parts in changes:
        _write(piece.handle, parts)
    for line in glossary:
        paragraph = body.makeelement(_tag(body, "p"))
        set_text(_child(_child(paragraph, "r"), "t"), line)
        body.insert(len(body) - (len(body) and body[-1].tag == _tag(body, "sectPr")), paragraph)
        changed.add(roots[names[0]])
    for name, root in roots.items():
        if root in changed:
            package.replace(name, root)
    yield package.saved()


def _tag(element: Any, name: str) -> str:
    return f"{{{etree.QName(element).namespace}}}{name}"


def _child(parent: Any, name: str, value: object = None) -> Any:
    return etree.SubElement(parent, _tag(parent, name), {} if value is None else {_tag(parent, "val"): str(value)})


def _blocks(paragraph: Any, number: int) -> Iterator[Block]:
    """A tab or a line break ends a block. A text box's paragraphs are read as paragraphs of their own."""
    pieces: list[Piece] = []
    column = 1
    style = paragraph.find("{*}pPr/{*}pStyle")
    breakable = style is None and paragraph.find("{*}pPr/{*}numPr") is None
    for element in paragraph.iter(*(_tag(paragraph, name) for name in ("t", "tab", "br", "cr"))):
        run = element.getparent()
        inside = [
            etree.QName(above).localname
            for above in takewhile(lambda above: above is not paragraph, element.iterancestors())
        ]
        if "p" in inside or "rt" in inside or inside[:1] != ["r"]:
            continue
        if element.tag != _tag(paragraph, "t"):
            yield from [Block(pieces, breakable=breakable)] * bool(pieces)
            pieces = []
        elif element.text:
            looks = [
                (mark.tag, *mark.attrib.values())
                for mark in run.iterfind("{*}rPr/*")
                if not mark.tag.endswith(("}rFonts", "}lang"))
            ]
            pieces.append(
                Piece(element.text, element, number, column, (*inside, *looks), "ruby" in inside, "hyperlink" in inside)
            )
            column += len(element.text)
    yield from [Block(pieces, breakable=breakable)] * bool(pieces)


def _write(text: Any, parts: list[Part]) -> None:
    """Put the parts where a text element stands, in the same run and so with the same looks."""
    run = text.getparent()
    at = run.index(text)
    run.remove(text)
    holder = run.makeelement(run.tag)
    for words, reading in parts:
        if reading:
            _ruby(holder, run.find("{*}rPr"), words, reading)
            continue
        for index, line in enumerate(words.split("\n")):
            if index:
                _child(holder, "br")
            if len(holder) and holder[-1].tag == text.tag:
                line = holder[-1].text + line
                holder.remove(holder[-1])
            set_text(_child(holder, "t"), line)
    if holder.find("{*}ruby") is None:
        run[at:at] = list(holder)
        return
    # Word expects a ruby to be alone in its run.
    following = [*holder, *run[at:]]
    for element in reversed(following):
        own = run.makeelement(run.tag)
        own.extend([*map(deepcopy, run.findall("{*}rPr")), element])
        run.addnext(own)


def _ruby(parent: Any, looks: Any, words: str, reading: str) -> None:
    size = None if looks is None else looks.find("{*}sz")
    stated = "" if size is None else size.get(_tag(parent, "val"), "")
    half_points = int(stated) if stated.isdecimal() else _DEFAULT_HALF_POINTS
    ruby = _child(parent, "ruby")
    settings = _child(ruby, "rubyPr")
    for name, value in (("rubyAlign", "distributeSpace"), ("hps", half_points // 2), ("hpsRaise", half_points - 2),
                        ("hpsBaseText", half_points), ("lid", "ja-JP")):  # fmt: skip
        _child(settings, name, value)
    above, base = _child(_child(ruby, "rt"), "r"), _child(_child(ruby, "rubyBase"), "r")
    _child(_child(above, "rPr"), "sz", half_points // 2)
    base.extend([] if looks is None else [deepcopy(looks)])
    set_text(_child(above, "t"), reading)
    set_text(_child(base, "t"), words)
