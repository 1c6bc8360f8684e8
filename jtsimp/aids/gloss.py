"""Glosses: a hard word stays, and is explained where the document first uses it."""

from collections.abc import Iterator

from jtsimp.draft import Draft
from jtsimp.japanese.sentences import GLOSS, READING
from jtsimp.japanese.tokens import Parsed
from jtsimp.lexicon.compounds import hard_parts, word_candidates
from jtsimp.lexicon.easy import is_easy
from jtsimp.lexicon.tables import word_classes
from jtsimp.lexicon.user import UserDictionary
from jtsimp.lexicon.words import VERBS, Found
from jtsimp.record import Edit, overlaps

GLOSSARY_HEADING = "【ことばの説明】"
# A sentence with this many glosses takes no more for the mere parts of compounds.
_MOST_BEFORE_PARTS = 3


def glosses(draft: Draft, user: UserDictionary, explained: dict[str, str], defined: frozenset[str]) -> list[Edit]:
    """The glosses for a sentence's words that are not yet `explained`, which this adds to."""
    text, parsed, closed = draft.text, draft.parsed, draft.locked[: draft.sealed]
    closed += tuple(reading.span() for reading in READING.finditer(text))
    edits: list[Edit] = []
    for start, end, notes in _terms(parsed, user):
        notes = {
            word: note
            for word, note in notes.items()
            if word not in explained and word not in defined and not any(edit.text[2:-1] == note for edit in edits)
        }
        at = parsed.offsets[end]
        whole = parsed.between(start, end)
        is_crowded = len(edits) >= _MOST_BEFORE_PARTS and whole not in notes and end - start > 1
        if not notes or is_crowded or overlaps(closed, parsed.offsets[start], at):
            continue
        reading = READING.match(text, at)
        at = reading.end() if reading else at
        if GLOSS.match(text, at):
            explained.update(dict.fromkeys(notes, ""))
            continue
        explained.update(notes)
        gloss = "、".join(
            note if word == whole or (end - start == 1 and whole.startswith(word[0])) else f"{word}：{note}"
            for word, note in notes.items()
        )
        edits.append(Edit(at, at, f"＜＝{gloss}＞", "gloss"))
    return sorted(edits)


def glossary(explained: dict[str, str]) -> list[str]:
    """The lines that explain a document's words at its end."""
    lines = [f"・{word}：{note}" for word, note in explained.items() if note]
    return [GLOSSARY_HEADING, *lines] if lines else []


def _terms(parsed: Parsed, user: UserDictionary) -> Iterator[tuple[int, int, dict[str, str]]]:
    """Token ranges, each with the words in it that have an explanation."""
    own = list(user.terms(parsed)) if user else []
    yield from ((start, end, {entry.word: entry.easy}) for start, end, entry in own if entry.action == "gloss")
    taken, done = [found[:2] for found in own], 0
    for start, compound_end, candidates in word_candidates(parsed):
        if start < done:
            continue
        for found in candidates:
            if found.entry.action == "keep" or overlaps(taken, start, found.end):
                done = found.end
                break
            if _takes_gloss(parsed, found):
                yield start, found.end, {found.entry.word: found.entry.easy.partition("|")[0]}
                done = found.end
                break
        else:
            if (
                compound_end
                and not overlaps(taken, start, compound_end)
                and (parts := hard_parts(parsed, start, compound_end))
            ):
                yield _after_adverbs(parsed, start, compound_end), compound_end, parts
                done = compound_end


def _takes_gloss(parsed: Parsed, found: Found) -> bool:
    """A noun that could not be replaced here is explained by its replacement. A verb takes a gloss only uninflected."""
    entry = found.entry
    # いきいきプラザ is a name.
    if parsed.at(found.end).surface in word_classes()["組織"] and not parsed.tokens[found.end - 1].nominal:
        return False
    # 組み立て is a noun, but not in 組み立てながら.
    if entry.pos == "noun" and parsed.at(found.end).surface in ("ながら", "ます", "まし", "ませ", "たい"):
        return False
    if entry.action == "replace":
        return entry.pos == "noun" and not is_easy(entry.word) and is_easy(entry.easy)
    return entry.pos not in (*VERBS, "adj") or parsed.between(found.start, found.end) == entry.word


def _after_adverbs(parsed: Parsed, start: int, end: int) -> int:
    """当分の間休止 runs together, but only 休止 is the word."""
    adverbs = (at + 1 for at in range(start, end - 1) if parsed.tokens[at].tags & {"副詞可能", "接尾辞"})
    return next((at for at in adverbs if at == end - 1 and len(parsed.tokens[at].surface) > 1), start)
