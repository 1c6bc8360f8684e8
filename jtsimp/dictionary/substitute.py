"""Hard words replaced by easy ones, in the inflection that the sentence gives them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from jtsimp.draft import Draft
from jtsimp.japanese.inflect import carry, inflect
from jtsimp.japanese.ranking import best_in_context
from jtsimp.japanese.sentences import READING
from jtsimp.japanese.tokens import Parsed, Token, tokenize
from jtsimp.lexicon.compounds import word_candidates
from jtsimp.lexicon.pattern import holds, parse_condition
from jtsimp.lexicon.words import VERBS, Found, is_verbal
from jtsimp.record import Edit

Option = tuple[str, int]
_COORDINATORS = ("・", "や", "または", "と", "、", "か", "(", "（", "/")


def substitute(draft: Draft, defined: frozenset[str]) -> Draft:
    """Replace every word that has a safe replacement here. Words that the document defines stay."""
    parsed = draft.parsed
    edits: list[Edit] = []
    written: dict[str, str] = {}
    done = 0
    for start, _, candidates in word_candidates(parsed):
        if start < done:
            continue
        for found in candidates:
            entry = found.entry
            if entry.action != "replace" or entry.word.removesuffix("する") in defined:
                done = found.end
                break
            options = replacements(parsed, found)
            # Two words that the writer set apart (氏名または名称) must not become one.
            if options and written.setdefault(entry.easy, entry.word) == entry.word:
                text, done = best_in_context(parsed, start, options)
                first = start - (parsed.at(start - 1).surface in ("お", "ご", "御"))
                edits.append(Edit(parsed.offsets[first], parsed.offsets[done], text, "word"))
                break
    return draft.edited(edits)


def replacements(parsed: Parsed, found: Found) -> list[Option]:
    """An entry's replacements that are grammatical here, each with the token up to which it reaches."""
    return [option for option in _options(parsed, found) if not _repeats(parsed, found.start, option)]


def _repeats(parsed: Parsed, start: int, option: Option) -> bool:
    before, after = parsed.between(0, start), parsed.text[parsed.offsets[option[1]] :]
    if after.startswith("の" + option[0][-1]):
        return True
    return any(
        before.endswith(option[0] + link) or after.startswith(link + option[0])
        for link in (*_COORDINATORS, "の", "", " ", "\u3000")
    )


def _options(parsed: Parsed, found: Found) -> Iterator[Option]:
    start, end, entry = found
    for easy in entry.easy.split("|"):
        if entry.pos == "adv":
            yield easy, end
        elif entry.pos == "noun":
            yield from _noun(parsed, start, end, easy)
        elif not any(holds(parse_condition(f"{case} …"), parsed, start, -1) for case in _shape(easy).cases):
            yield from _predicate(parsed, found, easy)


def _noun(parsed: Parsed, start: int, end: int, easy: str) -> Iterator[Option]:
    before, after = parsed.at(start - 1), parsed.at(end)
    if READING.match(parsed.text, parsed.offsets[end]):
        return
    if is_verbal(parsed, end) or after.surface == "な" or after.base in ("くださる", "いただく", "いたす"):
        return
    # 施設の利用者 cannot become 施設の使う人, nor 各自治体 各県や市.
    shape = _shape(easy)
    modified = before.surface == "の" or before.pos == "連体詞" or bool(before.tags & {"連体形", "終止形"})
    if (shape.has_clause and modified) or (shape.is_phrase and (before.surface == "各" or "数詞" in after.tags)):
        return
    # 本人と同居者 is two people, and 本人と一緒に住んでいる人 one.
    if before.surface == "と" and easy.startswith(("一緒", "同じ")):
        return
    if easy.endswith("など") and parsed.text.startswith((*_COORDINATORS[:4], "など", "等"), parsed.offsets[end]):
        if after.surface in ("など", "等"):
            yield easy, end + 1
        return
    yield easy, end


def _predicate(parsed: Parsed, found: Found, easy: str) -> Iterator[Option]:
    start, end, entry = found
    word: str | None = easy
    if entry.pos in VERBS and parsed.tokens[end - 1].lemma == "出来る" and entry.word.endswith("する"):
        # After が only the short potential will do: カードが使えます.
        short = holds(parse_condition("が …"), parsed, start, -1) and not holds(
            parse_condition("を …"), parsed, start, -1
        )
        word = inflect(easy, "える" if short else "できる")
    # After の a bare stem is a noun: 賃金の支払い、.
    if (
        parsed.at(start - 1).surface == "の"
        and (parsed.at(end).pos == "補助記号" or parsed.at(end).surface == "に")
        and "連用形" in parsed.tokens[end - 1].tags
    ):
        return
    # In 持参または郵送する the する serves both nouns.
    if entry.word.endswith("する") and holds(parse_condition("<サ変> または|・|や|および"), parsed, start, -1):
        return
    # 厳重に警戒する cannot become 厳重に十分に注意する.
    if _shape(easy).has_adverb and _is_adverb(parsed.at(start - 1)):
        return
    # After an object, れる is respect (事故を目撃された方), which the replacement would turn into a passive.
    if parsed.at(end).base in ("れる", "られる") and (
        entry.pos == "vi" or holds(parse_condition("を …"), parsed, start, -1)
    ):
        return
    if word and (carried := carry(parsed, end - 1, word)):
        yield carried


class Shape(NamedTuple):
    """What a replacement brings with it besides its head word."""

    cases: list[str]
    """The cases that it fills itself: the を of 税金を払う."""
    is_phrase: bool
    has_clause: bool
    has_adverb: bool


@lru_cache(maxsize=20_000)
def _shape(easy: str) -> Shape:
    tokens = tokenize(easy)
    return Shape(
        [token.surface for token in tokens[1:] if token.surface in ("を", "が") and token.pos == "助詞"],
        any(not token.nominal for token in tokens),
        any(token.pos == "動詞" and "連用形" not in token.tags or token.base == "た" for token in tokens[:-1]),
        any(map(_is_adverb, tokens[:-1])),
    )


def _is_adverb(token: Token) -> bool:
    return token.pos == "副詞" or ("連用形" in token.tags and (token.pos == "形容詞" or token.surface == "に"))
