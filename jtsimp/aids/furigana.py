"""Furigana: over the kanji and not their okurigana, and over a number with its counter."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import jaconv
import kanjize

from jtsimp.draft import Draft
from jtsimp.japanese.counters import COUNTERS, read_counted, read_number
from jtsimp.japanese.sentences import GLOSS
from jtsimp.japanese.tokens import Parsed
from jtsimp.lexicon.matcher import Matcher, in_context
from jtsimp.lexicon.tables import read_table
from jtsimp.lexicon.user import UserDictionary
from jtsimp.record import Ruby, overlaps

_KANJI = "\u3400-\u9fff\uf900-\ufaff々〆\U00020000-\U0003134f"
_KANJI_RUN = re.compile(f"([{_KANJI}]+(?:[ヶヵ][{_KANJI}]+)?)")
_OWN_READING = re.compile(rf"[{_KANJI}]+[ぁ-ん]{{0,3}}[(（《][ぁ-んー ]+[)）》]")
_COUNTED = re.compile(
    r"(?<![\d.．\-])(?<!\d[,，])((?:\d{1,3}(?:[,，]\d{3})+|\d{1,12})(?:[.．]\d{1,4})?(?:[千万億]\d{0,4}){0,4})"
    rf"(分の(?=\d)|{'|'.join(sorted(COUNTERS, key=len, reverse=True))}|(?<=[千万億])(?!\d)|(?<=[万億]\d{{4}})|(?<=[千万]\d{{3}})(?!\d))"
)
_FIRST_OF_MONTH = re.compile(r"月の?\s?$")
_AS_DATE = re.compile(r"\s?[(（][月火水木金土日]|から\d+日|付|現在|時点|以降")


class Reading(NamedTuple):
    """A row of readings.tsv: where the tagger reads a word wrongly."""

    reading: str
    before: str = ""
    after: str = ""


@cache
def _corrections() -> Matcher[Reading]:
    return Matcher((word, Reading(*row)) for word, *row in read_table("readings.tsv"))


def furigana(draft: Draft, user: UserDictionary) -> list[Ruby]:
    """The readings of a sentence. Addresses, kept passages and words that the author has read for us get none."""
    text, parsed = draft.text, draft.parsed
    taken = [span for span in draft.locked[: draft.sealed] if not GLOSS.match(text, span[0])]
    taken += [match.span() for match in _OWN_READING.finditer(text)]
    rubies: list[Ruby] = []
    for start, end, reading in (*_users(parsed, user), *_counted(parsed), *_words(parsed)):
        if not overlaps(taken, start, end):
            taken.append((start, end))
            rubies += (
                Ruby(start + left, start + right, kana) for left, right, kana in _over_kanji(text[start:end], reading)
            )
    return sorted(rubies)


def _users(parsed: Parsed, user: UserDictionary) -> Iterator[Ruby]:
    for start in user.readings.starts(parsed) if user.readings.rows else ():
        for _, end, readings in user.readings.at(parsed, start):
            if parsed.between(start, end) in user.readings.rows:
                yield Ruby(parsed.offsets[start], parsed.offsets[end], jaconv.kata2hira(readings[0]))


def _counted(parsed: Parsed) -> Iterator[Ruby]:
    for match in _COUNTED.finditer(parsed.text):
        digits, counter, end = unicodedata.normalize("NFKC", match[1]).replace(",", ""), match[2], match.end()
        # In 1人口 or 3本庁 the counter is the start of another word.
        if end not in parsed.offsets and counter not in ("日", "人", "分", "時", "年"):
            continue
        whole, _, fraction = digits.partition(".")
        if fraction and not fraction.isdigit():
            continue
        try:
            number = int(whole) if whole.isdigit() else kanjize.kanji2number(whole)
        except ValueError:
            continue
        if fraction:
            reading = (
                read_number(number)
                + "てん"
                + "".join(read_number(int(digit)) for digit in fraction)
                + COUNTERS.get(counter, "")
            )
        elif counter in ("", "分の"):
            reading, end = read_number(number) + "ぶん" * bool(counter), end - bool(counter)
        elif (number, counter) == (1, "日") and (
            _FIRST_OF_MONTH.search(parsed.text, max(0, match.start() - 3), match.start())
            or _AS_DATE.match(parsed.text, end)
        ):
            reading = "ついたち"
        else:
            reading = read_counted(number, counter)
        yield Ruby(match.start(), end, reading)


def _words(parsed: Parsed) -> Iterator[Ruby]:
    corrections, offsets = _corrections(), parsed.offsets
    starts = set(corrections.starts(parsed))
    for index, token in enumerate(parsed.tokens):
        for _, end, rows in corrections.at(parsed, index) if index in starts else ():
            if parsed.between(index, end) in corrections.rows:
                yield from (
                    Ruby(offsets[index], offsets[end], row.reading)
                    for row in rows
                    if in_context(row, parsed, index, end)
                )
        if token.kana and _KANJI_RUN.search(token.surface):
            yield Ruby(offsets[index], offsets[index + 1], jaconv.kata2hira(token.kana))


@lru_cache(maxsize=50_000)
def _over_kanji(word: str, reading: str) -> list[Ruby]:
    """A word's reading shared out among its runs of kanji: 申し込み is 申(もう)し込(こ)み."""
    parts = _KANJI_RUN.split(word)
    pattern = "".join("(.+?)" if index % 2 else re.escape(jaconv.kata2hira(part)) for index, part in enumerate(parts))
    match = re.fullmatch(pattern, reading) if len(parts) > 1 and not word[0].isdigit() else None
    if not match:
        return [Ruby(0, len(word), reading)]
    return [Ruby(*run.span(), kana) for run, kana in zip(_KANJI_RUN.finditer(word), match.groups(), strict=True)]
