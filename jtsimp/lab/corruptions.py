"""Right rewrites made wrong on purpose, in the ways that models go wrong."""

import random
import re
from collections.abc import Callable, Sequence

from jtsimp.japanese.tokens import Parsed

_BOUNDS = {
    "以上": "未満",
    "以下": "以上",
    "未満": "以下",
    "以内": "以上",
    "以降": "まで",
    "まで": "から",
    "より多い": "以上",
}
_NEGATIONS = {"できません": "できます", "ありません": "あります", "いりません": "いります", "ないでください": "てください", "なりません": "なります",
              "いません": "います", "しません": "します", "ていない": "ている", "できない": "できる", "がない": "がある"}  # fmt: skip
_ACTORS = {"送ります": "送ってください", "出してください": "出します", "払います": "もらいます", "渡します": "もらいます", "払ってください": "もらってください",
           "もらえます": "払います", "連絡してください": "連絡します", "来てください": "行きます", "知らせます": "知らせてください"}  # fmt: skip

Corruption = Callable[[str, Sequence[str], random.Random], str | None]
"""Given a rewrite and some nouns to draw on, a wrong version of it; None if it has nothing of the kind to spoil."""


def _swap(text: str, table: dict[str, str], chance: random.Random, after: str = "") -> str | None:
    places = list(re.finditer(f"{after}({'|'.join(table)})", text))
    place = chance.choice(places) if places else None
    return text[: place.start(1)] + table[place[1]] + text[place.end(1) :] if place else None


def _exchange(text: str, one: tuple[int, int], other: tuple[int, int]) -> str:
    return text[: one[0]] + text[slice(*other)] + text[one[1] : other[0]] + text[slice(*one)] + text[other[1] :]


def changed_bound(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    return _swap(text, _BOUNDS, chance, r"\d\D{1,2}?") or (
        re.sub(r"約(\d+[%％円人])", r"\1以上", text) if re.search(r"約\d+[%％円人]", text) else None
    )


def swapped_numbers(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    numbers = list(re.finditer(r"\d[\d,]*", text))
    pairs = [(one, other) for at, one in enumerate(numbers) for other in numbers[at + 1 :] if one[0] != other[0]]
    return _exchange(text, *(number.span() for number in chance.choice(pairs))) if pairs else None


def lost_negation(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    return _swap(text, _NEGATIONS, chance, "(?<!なければ)")


def wrong_actor(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    subject, other = (re.search(f"(?<![一-龥])[一-龥]{{2,6}}(?={particles})", text) for particles in ("が", "[にを]"))
    if subject and other and subject[0] != other[0] and chance.random() < 0.5:
        return _exchange(text, *sorted((subject.span(), other.span())))
    return _swap(text, _ACTORS, chance)


def invented_word(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    parsed, noun = Parsed(text), chance.choice(nouns)
    places = [index for index, token in enumerate(parsed.tokens) if "普通名詞" in token.tags and len(token.surface) > 1]
    if not places or noun in text:
        return None
    at = chance.choice(places)
    return (
        text[: parsed.offsets[at]]
        + chance.choice([noun + "の" + parsed.tokens[at].surface, noun])
        + text[parsed.offsets[at + 1] :]
    )


def cut_off(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    return text[: chance.randint(len(text) // 3, len(text) * 3 // 4)] if len(text) > 12 else None


def looping(text: str, nouns: Sequence[str], chance: random.Random) -> str | None:
    if len(text) <= 12:
        return None
    end = chance.randint(8, len(text) - 1)
    return text[:end] + text[end - chance.randint(3, 8) : end] * chance.randint(1, 3) + text[end:]


CORRUPTIONS: tuple[Corruption, ...] = (
    changed_bound,
    swapped_numbers,
    lost_negation,
    wrong_actor,
    invented_word,
    cut_off,
    looping,
)
