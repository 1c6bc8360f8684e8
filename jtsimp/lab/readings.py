"""How many words the furigana misread, on the Wikipedia Annotated Corpus."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import jaconv

from jtsimp.aids.furigana import furigana
from jtsimp.draft import Draft
from jtsimp.japanese.tokens import Parsed
from jtsimp.lab.corpora import read_tsv
from jtsimp.lexicon.user import UserDictionary
from jtsimp.record import Ruby


def count_misreadings(path: Path) -> list[dict[str, object]]:
    """Words with kanji that are misread, by the tagger alone and by the furigana."""
    rows = read_tsv(path)
    counts = {"UniDic": 0, "jtsimp": 0}
    for row in rows:
        parsed = Parsed(row["text"])
        raw = [
            Ruby(parsed.offsets[i], parsed.offsets[i + 1], token.kana)
            for i, token in enumerate(parsed.tokens)
            if token.kana
        ]
        for name, rubies in zip(counts, (raw, furigana(Draft(row["text"]), UserDictionary())), strict=True):
            counts[name] += sum(words for *_, words in misread(row, rubies))
    total = sum(bool(re.search("[一-龥]", word)) for row in rows for word in row["words"].split(" "))
    return [{"reader": name, "words with kanji": total, "misread": count} for name, count in counts.items()]


def misread(row: dict[str, str], rubies: Sequence[Ruby]) -> Iterator[tuple[int, int, str, str, int]]:
    """Each misread span, our reading, the corpus's, and its number of words with kanji.

    The corpus cuts words differently, so its words are joined until no ruby crosses their end.
    """
    text, start, end, words = row["text"], 0, 0, 0
    accepted = [""]
    for word in row["words"].split(" "):
        surface, _, readings = word.rpartition("/")
        end, words = end + len(surface), words + bool(re.search("[一-龥]", surface))
        accepted = [before + jaconv.kata2hira(reading) for before in accepted for reading in readings.split("|")]
        if any(ruby.start < end < ruby.end for ruby in rubies):
            continue
        ours = list(text[start:end])
        for left, right, reading in reversed([ruby for ruby in rubies if start <= ruby.start < end]):
            ours[left - start : right - start] = [reading]
        if words and (reading := jaconv.kata2hira("".join(ours))) not in accepted:
            yield start, end, reading, accepted[0], words
        start, words, accepted = end, 0, [""]
