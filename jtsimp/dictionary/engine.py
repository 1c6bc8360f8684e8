"""The order in which the dictionary engine's tables are applied."""

from collections.abc import Iterator

from jtsimp.dictionary.reorder import reorder
from jtsimp.dictionary.split import split
from jtsimp.dictionary.substitute import substitute
from jtsimp.draft import Draft
from jtsimp.japanese.sentences import is_heading
from jtsimp.lexicon.rules import made_polite, rules
from jtsimp.lexicon.user import UserDictionary


def proposals(
    draft: Draft, level: str, user: UserDictionary, defined: frozenset[str], may_reorder: bool
) -> Iterator[Draft]:
    """Rewrites of a sentence, the boldest first. The later ones are made only if the guard refuses."""
    for tried in dict.fromkeys((level, "free" if level == "summary" else level, "literal")):
        yield rewrite(draft, tried, user, defined, may_reorder)
    yield substitute(draft, defined)


def rewrite(draft: Draft, level: str, user: UserDictionary, defined: frozenset[str], may_reorder: bool) -> Draft:
    """One sentence at one level."""
    # A heading stays a heading: it is not completed, split or cut.
    level = "literal" if is_heading(draft.text) else level
    draft = rules(level, "courtesy", "honorific").rewrite(draft, rounds=4)
    draft = rules(level, "background", "negative", "clipped", "passive", "nominal", "connective").rewrite(
        draft, rounds=3
    )
    if level != "literal":
        draft = split(draft)
    # The rules may have uncovered a user's term: ご提出ください is now 提出してください.
    draft = substitute(user.apply(draft), defined)
    draft = made_polite(draft)
    return reorder(draft) if may_reorder and level != "literal" else draft
