"""PDF: its text comes out as plain text, with wrapped lines joined."""

import io
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2

from jtsimp.formats import text as plain_text
from jtsimp.formats.source import Source
from jtsimp.record import JtsimpError, Rewrite

MOST_PAGES = 2_000
# The gap that a typesetter leaves around digits is read back as a space: 4 月 1 日.
_GAP = re.compile(r"(?<=[ぁ-ヶ一-龥、～]) (?=[0-9])|(?<=[0-9]) (?=[年月日時分円人歳回名階号件割％万千秒週かヶカ])")
_KANA = re.compile(r"[ぁ-んー ]+")
_RUBY_HEIGHT = 0.7


class Line(NamedTuple):
    """A line of a page, where it ends, and how tall its last character is."""

    text: str
    right: float
    height: float


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The text of the pages, rewritten. A page that is only a picture leaves a note in its place."""
    try:
        with pypdfium2.PdfDocument(source.read()) as document:
            if len(document) > MOST_PAGES:
                raise JtsimpError(f"has more pages than the limit of {MOST_PAGES:,}")
            pages = [_page_text(page) for page in document]
    except pypdfium2.PdfiumError as error:
        cause = "encrypted with a password" if "password" in str(error).lower() else f"damaged, or not a PDF ({error})"
        raise JtsimpError(cause) from None
    if not any(pages):
        raise JtsimpError("holds no text: it is probably scanned, and needs OCR first")
    text = "".join(
        page or f"<keep>［{number}ページ：文字がありません。画像かもしれません。］</keep>\n"
        for number, page in enumerate(pages, 1)
    )
    text = text if source.reflow else re.sub("</?keep>(?=［|\n)", "", text)
    yield from plain_text.transform(
        source._replace(stream=io.BytesIO(text.encode(errors="replace")), encoding="utf-8"), rewrite
    )


def _page_text(page: Any) -> str:
    lines = list(_with_ruby(list(_lines(page.get_textpage()))))
    margin = max((line.right for line in lines if "。" in line.text or "、" in line.text), default=0)
    parts = []
    for line, following in zip(lines, [*lines[1:], Line("", 0, 0)], strict=False):
        is_full = line.right > margin - 2 * line.height and len(line.text) > 15
        parts.append(line.text + ("" if is_full and not plain_text.stands_apart(line.text, following.text) else "\n"))
    return _GAP.sub("", "".join(parts))


def _lines(text_page: Any) -> Iterator[Line]:
    codes = (pypdfium2.raw.FPDFText_GetUnicode(text_page, index) for index in range(text_page.count_chars()))
    characters = "".join(chr(code) if 0 < code <= 0x10FFFF else " " for code in codes)
    for line in re.finditer(r"\S(?:[^\r\n]*\S)?", characters):
        _, bottom, right, top = text_page.get_charbox(line.end() - 1, loose=True)
        yield Line(line[0].encode("utf-16", "surrogatepass").decode("utf-16", "replace"), right, top - bottom)


def _with_ruby(lines: list[Line]) -> Iterator[Line]:
    """Ruby comes out as a small line of its own in the middle of its sentence, and is put back in brackets."""
    held: Line | None = None
    after_ruby = False
    for line in lines:
        if (
            held
            and _KANA.fullmatch(line.text)
            and line.height < _RUBY_HEIGHT * held.height
            and "一" <= held.text[-1] <= "龥"
        ):
            held, after_ruby = held._replace(text=f"{held.text}（{line.text.replace(' ', '')}）"), True
        elif held and after_ruby and line.right > held.right:
            held, after_ruby = line._replace(text=held.text + line.text), False
        else:
            yield from [held] if held else []
            held, after_ruby = line, False
    yield from [held] if held else []
