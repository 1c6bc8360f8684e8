"""One point a sentence: cutting at the seams that the tables name."""

from functools import cache

from jtsimp.draft import Draft
from jtsimp.japanese.sentences import body_start, mask, sentence_spans
from jtsimp.lexicon.rules import rules
from jtsimp.record import Edit

# Easy words are longer than hard ones, so a sentence is cut before it reaches the limit of 50.
_TABLES = (("seam", 25), ("long_seam", 40))
_SHORTEST_PART = 9
_CONJUNCTIONS = ("また", "そして", "かつ", "さらに", "ただし", "しかし", "なお", "及び", "および")
_ENDINGS = ("。", "ください", "ます", "ません", "です")


def split(draft: Draft) -> Draft:
    """The draft cut until its sentences are short or have no safe seam left."""
    if len(draft.text) <= _TABLES[0][1] or not draft.text.endswith(_ENDINGS):
        return draft
    while cuts := _cuts(draft):
        draft = draft.edited(cuts)
    return draft


def _cuts(draft: Draft) -> list[Edit]:
    """For each sentence, the seam nearest its middle, from the first table that has one."""
    masked, cuts = mask(draft.text), []
    seams_of = cache(lambda table: rules("free", table).edits(draft))
    for start, end in sentence_spans(draft.text):
        start += body_start(draft.text[start:end])
        for table, longest in _TABLES:
            if end - start <= longest:
                break
            seams = [
                edit
                for edit in seams_of(table)
                if start + _SHORTEST_PART <= edit.end <= end - _SHORTEST_PART and masked[edit.start] != "\0"
            ]
            if seams:
                middle = (start + end) / 2
                cuts.append(_tidied(min((abs(edit.end - middle), edit) for edit in seams)[1], draft.text))
                break
    return cuts


def _tidied(seam: Edit, text: str) -> Edit:
    """The second sentence needs no conjunction from us if it has its own."""
    has_own = text.startswith(_CONJUNCTIONS, seam.end)
    return Edit(seam.start, seam.end, seam.text[: seam.text.rindex("。") + 1] if has_own else seam.text, "split")
