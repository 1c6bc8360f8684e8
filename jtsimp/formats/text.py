"""Plain text: hard-wrapped lines are joined, and all other layout stays."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import chain

from jtsimp.formats.source import Source
from jtsimp.record import Rewrite, Run

# Mail and bulletins wrap at 25 to 50 full-width characters.
_NARROWEST, _WIDEST = 46, 104
_LONGEST_PARAGRAPH = 200
_ENDED = re.compile(r"[。｡！？!?:：][)）」』]?\s*$|[】＞>］〕》]\s*$")
_OPENS_ITEM = re.compile(
    r"\s*(?:[・･※＊*●○◯◎■□◆◇▼▽▲△★☆【＜<〔［《|｜#①-⑳]|[-－]\s|[(（]?(?:\d{1,2}|[ア-ン注])[)）]|\d{1,2}[.．:：\s](?!\d)|https?:)"
)
_LABEL = re.compile(r"\s*[^\s、。:：]{1,14}(?:[:：](?!\d\d)|…)")
_COLUMNS = re.compile(r"\S(?:[ \u3000]{2,}|\t)\S|[|｜]")
_HEADING = re.compile(r"\s*[■□◆◇▼▽#]")
_ENDS_MID_SENTENCE = re.compile(r"(?:[、,，(（「]|[^ぁ-ん][のをがはとでやもっ]|[^ぁ-ん]に)$")
_STARTS_MID_SENTENCE = re.compile(
    r"[。、)）」ーァィゥェォッャュョっゃゅょんをるれりろら]|(?:です|ます|ません|す|した|して|ください|さい|い|て|の|に|が|は|と|で)(?![ぁ-ん])"
)
_JAPANESE = re.compile(r"[ぁ-ん]")


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The result line by line, each as soon as the input shows where it ends."""
    lines = source.lines()
    runs = (
        paragraphs(lines) if source.reflow else (Run(line, ((0, number, 1),)) for number, line in enumerate(lines, 1))
    )
    ended = True
    for paragraph in rewrite(chain(runs, [Run("", closes=True)])):
        text = paragraph.text
        if paragraph.glossary:
            text = "\n" * (2 - ended) + "".join(f"{line}\n" for line in paragraph.glossary)
        # A line that held only a courtesy goes with it.
        if text.strip() or not paragraph.run.text.strip():
            ended = text.endswith("\n")
            yield text.encode()


def paragraphs(lines: Iterable[str]) -> Iterator[Run]:
    """Each line, or several as one where a sentence was wrapped over them."""
    held: list[str] = []
    first = wrap = 0
    for number, line in enumerate(lines, 1):
        if held and not _continues(held, line, wrap):
            yield from _release(first, held)
            held = []
        first = first if held else number
        held.append(line)
        if _ENDED.search(line) or not _is_full(line, len(held) > 1) or len(held) > _LONGEST_PARAGRAPH:
            if len(held) > 1 and "。" in line:
                wrap = _width(held[-2])
            yield from _release(first, held)
            held = []
    yield from _release(first, held)


def stands_apart(line: str, following: str) -> bool:
    """Whether no sentence can run from one line into the next: the first has ended, or the second is an item."""
    body = following.strip()
    return not body or bool(
        _ENDED.search(line) or _OPENS_ITEM.match(following) or _LABEL.match(following) or _COLUMNS.search(body)
    )


def _release(first: int, held: list[str]) -> Iterator[Run]:
    """Lines are joined only as far as a full stop shows that they were a sentence."""
    joined = (
        max((index + 1 for index, line in enumerate(held) if "。" in line or "｡" in line), default=0) if held[1:] else 0
    )
    if joined:
        text, places = "", []
        for number, line in enumerate(held[:joined], first):
            indent = _indent(line) if text else 0
            text = text.rstrip()
            places.append((len(text), number, indent + 1))
            text += line[indent:]
        yield Run(text, places)
    yield from (Run(line, ((0, number, 1),)) for number, line in enumerate(held[joined:], first + joined))


def _width(line: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WFA" else 1 for character in line.rstrip())


def _is_full(line: str, continued: bool) -> bool:
    """Whether a line could have been cut by wrapping."""
    body = line.strip()
    if not _JAPANESE.search(body) and not continued or _COLUMNS.search(body) or _HEADING.match(line):
        return False
    return body.endswith("、") or (len(body) <= _WIDEST and _NARROWEST <= _width(line) <= _WIDEST)


def _continues(held: list[str], line: str, wrap: int) -> bool:
    last, body = held[-1].rstrip(), line.strip()
    if stands_apart(last, line):
        return False
    if _STARTS_MID_SENTENCE.match(body):
        return True
    is_item = bool(_OPENS_ITEM.match(held[0]) or _LABEL.match(held[0]))
    # An indented line starts a paragraph, unless it hangs under an item.
    if line[0].isspace() and not is_item and _indent(line) != _indent(last):
        return False
    if last.endswith("、"):
        return True
    width = _width(last)
    if _width(line) > width + 4:
        return False
    as_wide = abs(width - wrap) <= 2 or (abs(width - _width(line)) <= 2 and not _ENDED.search(line)) or len(held) > 1
    is_prose = not is_item and ("。" in last or ("、" in last and last[0].isspace()))
    return as_wide or is_prose or bool(_ENDS_MID_SENTENCE.search(last) and ("、" in last or last[-1] in "をがの"))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
