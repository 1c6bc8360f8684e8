"""Free text: each content word that appears or disappears must be accounted for."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from jtsimp.draft import Draft
from jtsimp.japanese.tokens import Token, tokenize
from jtsimp.lexicon.tables import read_table, word_classes
from jtsimp.lexicon.words import shipped_lexicon

_CONTENT = frozenset({"名詞", "代名詞", "動詞", "形容詞", "形状詞", "副詞"})
_KANJI = re.compile(r"[一-龥]")


@lru_cache(maxsize=100_000)
def word_of(token: Token) -> str | None:
    """The word that a content token counts as. 出来る and できる are one word, but 納める and 治める are two."""
    if token.pos not in _CONTENT or "数詞" in token.tags or "助動詞語幹" in token.tags:
        return None
    return (
        token.base
        if _KANJI.search(token.base) and token.lemma[:1] != token.base[:1]
        else token.lemma.partition("-")[0] or token.surface
    )


def content_words(tokens: list[Token]) -> Counter[str]:
    """How often each content word occurs."""
    return Counter(filter(None, map(word_of, tokens)))


@cache
def paraphrases() -> dict[str, frozenset[str]]:
    """For each word, the words that may stand for it."""
    return {word: frozenset(others.split()) for word, others in read_table("paraphrases.tsv")}


def content_faults(source: Draft, output: Draft, may_drop: bool) -> Iterator[str]:
    """Words that are gone with nothing in their place, and words that stand for nothing in the source."""
    before, after = content_words(source.parsed.tokens), content_words(output.parsed.tokens)
    table, may_come, may_go = paraphrases(), _class("添え語"), _class("省き語")
    # Tokens may be cut differently on the two sides, so a word that is still spelled out has not moved.
    lost = {word for word in before.keys() - after.keys() if not _is_spelled(word, source, output.text)}
    added = {word for word in after.keys() - before.keys() if not _is_spelled(word, output, source.text)}
    if lost or added:
        offered = {word: table.get(word, frozenset()) for word in before}
        for words, easy in _lexicon_offers(source):
            offered |= {word: offered[word] | easy for word in words if word in offered}
        lost_kanji = set(_KANJI.findall("".join(lost)))
        for word in sorted(added - may_come):
            if not any(word in offered[old] for old in before.keys() - may_go | lost) and lost_kanji.isdisjoint(word):
                yield f"word invented: {word}"
        added_kanji = set(_KANJI.findall("".join(after - before)))
        for word in () if may_drop else sorted(lost - may_go):
            if offered[word].isdisjoint(after) and added_kanji.isdisjoint(word):
                yield f"word lost: {word}"


@cache
def _class(name: str) -> frozenset[str]:
    return _words("、".join(word_classes()["機能語"] + word_classes()[name]))


def _is_spelled(word: str, holder: Draft, other: str) -> bool:
    return any(
        len(token.surface) > 1
        and token.surface in other
        or token.nominal
        and token.surface in other
        and _KANJI.match(token.surface)
        for token in holder.parsed.tokens
        if word_of(token) == word
    )


def _lexicon_offers(source: Draft) -> Iterator[tuple[list[str], frozenset[str]]]:
    """The words of each row that fits the source, whole or as part of a compound, and the words that it offers."""
    matcher, parsed = shipped_lexicon().matcher, source.parsed
    for start in matcher.starts(parsed):
        for _, end, entries in matcher.at(parsed, start):
            yield (
                list(content_words(parsed.tokens[start:end])),
                frozenset().union(*(_words(entry.easy) for entry in entries)),
            )


@lru_cache(maxsize=20_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(content_words(tokenize(text.replace("|", "、"))))
