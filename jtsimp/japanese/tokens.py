"""Words, from MeCab and UniDic."""

import os
import re
import shlex
import threading
from functools import cache
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

import fugashi
import unidic_lite

# MeCab skips ASCII white space and stops at NUL, which would lose the offsets.
_SKIPPED = re.compile(r"[\x00-\x20]")
_NOMINAL = frozenset({"名詞", "代名詞", "接頭辞", "接尾辞", "形状詞"})
_NOT_NOMINAL = frozenset({"助動詞語幹", "動詞的", "形容詞的"})
# MeCab's formats for a known and an unknown word. Printing the fields takes three times as long as the analysis,
# so they are asked for once a word: its surface, connection ids and cost tell it from every word that it could beat.
_KEY = (r"%m\t%phl,%phr,%c\n",) * 2
_FIELDS = (r"%m\t%f[10]\t%f[7]\t%f[17]\t%F-[0,1,2,3]\t%f[4]\t%f[5]\n", r"%m\t%m\t%m\t\t%F-[0,1,2,3]\t\t\n")
_MOST_SEEN = 100_000
_SURFACE = attrgetter("surface")
_lock = threading.Lock()
_seen: dict[str, "Token"] = {}


class Token(NamedTuple):
    """A word. `tags` holds every level of its UniDic part of speech, and its inflected form."""

    surface: str
    base: str
    lemma: str
    kana: str
    pos: str
    conjugation: str
    tags: frozenset[str]
    nominal: bool
    """Whether it can be part of a compound noun."""


class Parsed:
    """A text with its tokens. Token `i` runs from `offsets[i]` to `offsets[i + 1]`."""

    __slots__ = ("offsets", "text", "tokens")

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenize(text)
        self.offsets = [0, *accumulate(map(len, map(_SURFACE, self.tokens)))]

    def at(self, index: int) -> Token:
        """The token at `index`, or an empty one beyond either end."""
        return self.tokens[index] if 0 <= index < len(self.tokens) else EDGE

    def between(self, start: int, end: int) -> str:
        """The text of the tokens from `start` up to `end`."""
        return self.text[self.offsets[start] : self.offsets[end]]


EDGE = Token("", "", "", "", "", "", frozenset(), False)


def tokenize(text: str) -> list[Token]:
    """The tokens of a text, covering every character of it."""
    text = _SKIPPED.sub("\u3000", text)
    with _lock:
        keys = _tagger(_KEY).parse(text).split("\n")[:-1]
        try:
            return list(map(_seen.__getitem__, keys))
        except KeyError:
            if len(_seen) > _MOST_SEEN:
                _seen.clear()
            lines = _tagger(_FIELDS).parse(text).split("\n")
            _seen.update((key, _token(line)) for key, line in zip(keys, lines, strict=False) if key not in _seen)
            return list(map(_seen.__getitem__, keys))


@cache
def _tagger(formats: tuple[str, str]) -> Any:
    # The tables are written against this dictionary's word bounds, so it is named outright.
    options = ["-r", os.devnull, "-d", unidic_lite.DICDIR, "-O", "", "-F", formats[0], "-U", formats[1], "-E", "EOS"]
    return fugashi.GenericTagger(shlex.join(options))


def _token(line: str) -> Token:
    surface, base, lemma, kana, part_of_speech, conjugation, form = line.split("\t")
    levels = part_of_speech.split("-")
    tags = {*levels, form.partition("-")[0]} - {""}
    if "サ変形状詞可能" in tags:
        tags |= {"サ変可能", "形状詞可能"}
    if surface.endswith("じ") and base.endswith("ずる"):
        base = surface + "る"
    nominal = levels[0] in _NOMINAL and not tags & _NOT_NOMINAL
    return Token(surface, base or surface, lemma, kana, levels[0], conjugation, frozenset(tags), nominal)
