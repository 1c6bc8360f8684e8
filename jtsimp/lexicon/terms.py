"""Terms: the words that a reader will meet again on a form, a sign or an alert, and that no rewrite may lose."""

from functools import cache

from jtsimp.japanese.tokens import Parsed
from jtsimp.lexicon.tables import word_classes
from jtsimp.lexicon.words import shipped_lexicon


@cache
def _endings() -> tuple[str, ...]:
    return tuple(word_classes()["用語"])


def is_term_shaped(word: str) -> bool:
    """Whether a word ends as the names of documents, schemes, taxes and alerts do."""
    return word.endswith(_endings()) and word not in word_classes()["非用語"]


def terms(parsed: Parsed) -> list[str]:
    """The nouns of a sentence that the lexicon keeps and that are shaped like terms."""
    entries = (found.entry for found in shipped_lexicon().scan(parsed))
    return [e.word for e in entries if e.pos == "noun" and e.action != "replace" and is_term_shaped(e.word)]
