"""Free text: is it whole, is it Japanese, and do the same people do the same things?"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator

from jtsimp.draft import Draft
from jtsimp.japanese.sentences import brackets
from jtsimp.japanese.tokens import Parsed

_LATIN = re.compile(r"[A-Za-z]+")
_MARKER = re.compile(r"<[|/]?[A-Za-z_]|[A-Za-z_]\|?>|\[/?INST]|\b(?:assistant|user|system)\b")
_FOREIGN = re.compile(r"[^ぁ-ヺー一-龥々〇\dA-Za-z\s、。・,()「」:※?!]")
_ABBREVIATIONS = {
    "HP": "ホームページ",
    "TEL": "電話",
    "FAX": "ファ",
    "E": "メール",
    "mail": "メール",
    "Web": "ネット",
    "WEB": "ネット",
    "F": "階",
    "OK": "い",
}
_BRACKET = re.compile(r"[(（「『【〔［)）」』】〕］]")
_FINISHED = re.compile(r"(?:。[)）」]?|[!?！？]|\n・.+)\s*$")
_DANGLING = re.compile(r"[をがのにはやてで、](?:。|\s*$)|(?:。。|、、|、。|^[、。])")
_REQUEST = re.compile(r"ください|下さい|ましょう")
_ASKS = re.compile(
    r"くださ|下さ|ましょう|願|いただ|頂|必要|なければ|ませんか|こと[。)）]?\s*$|べき|要|どうぞ|ぜひ|賜|存じ"
)
_STATEMENT = re.compile(r"(?:ます|ません|ました|です|でした|でしょう)[。!！]?\s*$")
_CASES = ("が", "を", "に", "から", "へ", "は")
_LOOP = 6


def shape_faults(source: Draft, output: Draft, may_drop: bool) -> Iterator[str]:
    """Text that is cut off, loops, leaves Japanese, or turns the source's roles around."""
    before, after = (unicodedata.normalize("NFKC", draft.text).strip() for draft in (source, output))
    if not after:
        return
    if (marker := _MARKER.search(after)) and marker[0] not in before:
        yield f"marker leaked: {marker[0]}"
    if (_FINISHED.search(before) and not _FINISHED.search(after)) or len(
        _DANGLING.findall(after.partition("\n")[0])
    ) > len(_DANGLING.findall(before)):
        yield "cut off"
    if _unmatched(output.text) > _unmatched(source.text):
        yield "a bracket is not closed"
    if _loops(before, after):
        yield "repeats itself"
    theirs, ours = set(_LATIN.findall(before)), set(_LATIN.findall(after))
    yield from (
        f"foreign text: {word}" for word in sorted(ours - theirs) + sorted({*_FOREIGN.findall(after)} - {*before})
    )
    if not may_drop:
        yield from (f"lost: {word}" for word in sorted(theirs - ours) if _ABBREVIATIONS.get(word, word) not in after)
    if _REQUEST.search(after) and _STATEMENT.search(before) and not _ASKS.search(before):
        yield "a statement became a request"
    if _REQUEST.search(before) and not _ASKS.search(after) and not re.search("了承|承知|容赦|理解", before):
        yield "a request became a statement"
    if _roles_swapped(source.parsed, output.parsed):
        yield "roles swapped"


def _unmatched(text: str) -> int:
    return len(_BRACKET.findall(text)) - 2 * len(brackets(text))


def _loops(before: str, after: str) -> bool:
    """Whether a stretch is said twice running, or more often than cutting a sentence up can explain."""
    if (
        (again := re.search(r"([^\W\d]\w.{0,40}?)\1", after))
        and again[0] not in before
        and again[0]
        not in ("いろいろ", "だんだん", "もともと", "ひとりひとり", "どんどん", "次の次の", "前の前の", "ていてい")
    ):
        return True
    if len(after) < 2 * _LOOP:
        return False
    stretch, count = Counter(after[at : at + _LOOP] for at in range(len(after) - _LOOP)).most_common(1)[0]
    return count > 2 + before.count(stretch) + after.count("。") + after.count("\n") + before.count(
        "、"
    ) + before.count("・")


def _roles(parsed: Parsed) -> dict[str, set[str]]:
    """Each noun that stands before a case particle, with its particles."""
    roles: dict[str, set[str]] = {}
    for index, token in enumerate(parsed.tokens):
        if token.pos == "助詞" and token.surface in _CASES and parsed.at(index - 1).nominal:
            roles.setdefault(parsed.tokens[index - 1].surface, set()).add(
                "に" if token.surface == "へ" else token.surface
            )
    return roles


def _roles_swapped(source: Parsed, output: Parsed) -> bool:
    before, after = _roles(source), _roles(output)
    moves = {
        (old, new)
        for noun in before.keys() & after.keys()
        for old in before[noun] - after[noun]
        for new in after[noun] - before[noun]
    }
    return any((new, old) in moves for old, new in moves)
