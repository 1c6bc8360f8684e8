"""Grammar rules: this pattern, in this context, becomes that. See docs/tables.md."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby
from typing import NamedTuple

from jtsimp.draft import Draft
from jtsimp.japanese.inflect import carry, inflect, verb_of
from jtsimp.japanese.sentences import mask
from jtsimp.japanese.tokens import Parsed
from jtsimp.lexicon.matcher import Matcher, in_context
from jtsimp.lexicon.pattern import Pattern, follow, needle, parse_condition, parse_pattern
from jtsimp.lexicon.tables import read_table
from jtsimp.record import Edit, overlaps

LEVELS = ("none", "literal", "free", "summary")
_SLOT = re.compile(r"\{(\d+)(?::(\w+))?\}")


class Rule(NamedTuple):
    """A row of a rule table. It is filed under its `anchor`, the step whose words are longest."""

    order: int
    cause: str
    pattern: Pattern
    anchor: int
    replacement: str
    before: str
    after: str
    source: str


class Rules:
    """The rules of some tables that hold at a level. Where two fit the same words, the earlier wins."""

    def __init__(self, tables: tuple[str, ...], level: str) -> None:
        filed = []
        rows = ((table, row) for table in tables for row in read_table(f"rules/{table}.tsv"))
        for order, (table, (source, replacement, before, after, lowest)) in enumerate(rows):
            if LEVELS.index(level) >= LEVELS.index(lowest or "literal"):
                pattern = parse_pattern(source)
                anchor = _anchor(pattern, source)
                rule = Rule(order, table, pattern, anchor, replacement, before, after, source)
                filed += [(word, rule) for word in pattern[anchor].words | pattern[anchor].inflected]
        self._matcher = Matcher(filed)

    def edits(self, draft: Draft) -> list[Edit]:
        """What the rules would change in one pass over the draft."""
        chosen: list[Edit] = []
        for _, edit in sorted(self._firings(draft.parsed)):
            if not overlaps([other[:2] for other in chosen], edit.start, edit.end) and draft.allows(edit):
                chosen.append(edit)
        # A rule that writes what it read only shields those words from later rules.
        return [edit for edit in sorted(chosen) if edit.text != draft.text[edit.start : edit.end]]

    def rewrite(self, draft: Draft, rounds: int = 1) -> Draft:
        """Apply the rules, and again to the result while they find something, up to `rounds` times."""
        for _ in range(rounds):
            if not (edits := self.edits(draft)):
                break
            draft = draft.edited(edits)
        return draft

    def _firings(self, parsed: Parsed) -> Iterator[tuple[int, Edit]]:
        for start in self._matcher.starts(parsed):
            for match in self._matcher.at(parsed, start):
                for rule in match.rows:
                    if _needles(rule.source, rule.before, rule.after)(parsed.text) and (
                        edit := _fire(rule, parsed, start)
                    ):
                        yield rule.order, edit


@cache
def rules(level: str, *tables: str) -> Rules:
    """The shipped rules of the named tables."""
    return Rules(tables, level)


def made_polite(draft: Draft) -> Draft:
    """The です・ます style at the end of each sentence, but not inside brackets."""
    edits = rules("literal", "polite").edits(draft)
    masked = mask(draft.text) if edits else ""
    return draft.edited([edit for edit in edits if masked[edit.start] != "\0"])


def _anchor(pattern: Pattern, source: str) -> int:
    fixed = {
        index: min(map(len, step.words | step.inflected))
        for index, step in enumerate(pattern)
        if not step.tags and not step.marks and not step.repeat
    }
    if not fixed:
        raise ValueError(f"a rule needs one step made only of words: {source}")
    return max(fixed, key=fixed.__getitem__)


@cache
def _needles(pattern: str, before: str, after: str) -> Callable[[str], object]:
    """A quick test on the bare text, which spares most rules the walk over tokens."""
    wanted = [
        [steps for is_wanted, steps in parse_condition(condition) if is_wanted][:1] for condition in (before, after)
    ]
    needles = []
    for step in (step for steps in (*wanted[0], parse_pattern(pattern), *wanted[1]) for step in steps):
        needles += [needle(step), None] if step.inflected or step.repeat else [needle(step)]
    # Neighbouring words must be neighbours. Around any other step, each run of words is looked for by itself.
    runs = ["".join(f"(?:{each})" for each in run) for is_word, run in groupby(needles, bool) if is_word]
    return re.compile("".join(f"(?=.*?{run})" for run in runs), re.DOTALL).match


def _fire(rule: Rule, parsed: Parsed, at: int) -> Edit | None:
    right = follow(rule.pattern[rule.anchor :], parsed, at, 1)
    left = follow(rule.pattern[: rule.anchor][::-1], parsed, at, -1) if right else None
    if right is None or left is None:
        return None
    bounds = [*reversed(left), at, *right]
    start, end = bounds[0], bounds[-1]
    if not in_context(rule, parsed, start, end):
        return None
    slots = {slot[0]: _slot(parsed, bounds, int(slot[1]), slot[2]) for slot in _SLOT.finditer(rule.replacement)}
    if None in slots.values():
        return None
    text = _SLOT.sub(lambda slot: slots[slot[0]] or "", rule.replacement)
    if text.endswith("~"):
        carried = carry(parsed, end - 1, text[:-1])
        if not carried:
            return None
        text, end = carried
    return Edit(parsed.offsets[start], parsed.offsets[end], text, rule.cause)


def _slot(parsed: Parsed, bounds: list[int], number: int, form: str | None) -> str | None:
    """What step `number` matched, in another form if one is named. An action noun is taken as its verb."""
    start, end = bounds[number - 1], bounds[number]
    text = parsed.between(start, end)
    if not form:
        return text
    last = parsed.at(end - 1)
    word = parsed.between(start, end - 1) + last.base if last.conjugation else text and verb_of(text)
    return inflect(word, form, last.conjugation) if word else None
