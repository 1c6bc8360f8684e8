"""The vocabulary that the reader is taken to know."""

from functools import cache

from jtsimp.japanese.tokens import Token, tokenize
from jtsimp.lexicon.tables import RESOURCES, word_classes

_CONTENT = frozenset({"名詞", "動詞", "形容詞", "形状詞", "副詞", "接続詞"})


@cache
def core_words() -> frozenset[str]:
    """JLPT N5 to N3, and the vocabulary of SNOW's rewriters."""
    return frozenset((RESOURCES / "easy_words.txt").read_text("utf-8").split())


@cache
def easy_words() -> frozenset[str]:
    """The core words, and those that living in Japan teaches (市役所, コンビニ)."""
    return core_words() | frozenset(word_classes()["生活語"])


def is_content(token: Token) -> bool:
    """Whether a token carries meaning of its own and is neither a name, a number nor Latin script."""
    return token.pos in _CONTENT and not token.tags & {"固有名詞", "数詞"} and not token.surface.isascii()


def is_hard(token: Token, known: frozenset[str]) -> bool:
    """Whether a token is a content word outside the known ones."""
    return is_content(token) and known.isdisjoint((token.surface, token.base, token.lemma.partition("-")[0]))


def hard_words(text: str) -> list[str]:
    """The words of a text that the reader may not know."""
    known, tokens = easy_words(), tokenize(text)
    # 市役所 is known, though it is two tokens and 役所 alone might not be.
    pairs = {
        i + side for i in range(len(tokens) - 1) if tokens[i].surface + tokens[i + 1].base in known for side in (0, 1)
    }
    return [token.base for i, token in enumerate(tokens) if i not in pairs and is_hard(token, known)]


def is_easy(text: str) -> bool:
    """Whether the reader knows every word of a text."""
    return not hard_words(text)
