"""The blind sheet of a reading round, and its totals."""

import csv
import io
import random
from collections.abc import Mapping, Sequence
from pathlib import Path

from jtsimp.formats.decoding import decode
from jtsimp.japanese.sentences import GLOSS
from jtsimp.record import JtsimpError
from jtsimp.simplifier import Simplifier

QUESTIONS = {
    "meaning": ("kept", "nuance", "wrong"),
    "language": ("natural", "awkward", "broken"),
    "ease": ("easier", "same", "harder"),
}


def write_sheet(notices: Sequence[str], systems: Mapping[str, Simplifier], sheet: Path, size: int) -> None:
    """Draw changed sentences from each system and shuffle them. Which system wrote which is only in the key."""
    if sheet.exists():
        raise JtsimpError(f"{sheet}: exists already, and may hold labels")
    chance, drawn = random.Random(sheet.name), []
    for name, simplifier in systems.items():
        changed = {
            sentence.source.strip(): sentence.output.strip()
            for notice in notices
            for sentence in simplifier.explain(notice)
            if GLOSS.sub("", sentence.output) != sentence.source
        }
        drawn += [
            (f"{name} {simplifier.level}", *pair)
            for pair in chance.sample(sorted(changed.items()), min(size, len(changed)))
        ]
    chance.shuffle(drawn)
    _write(
        sheet,
        [
            ("id", "source", "output", *QUESTIONS, "note"),
            *((n, _text(s), _text(o), "", "", "", "") for n, (_, s, o) in enumerate(drawn, 1)),
        ],
    )
    _write(_key(sheet), [("id", "system"), *((number, row[0]) for number, row in enumerate(drawn, 1))])


def totals(sheet: Path) -> list[dict[str, object]]:
    """For each system, the percentage of its sentences with each label."""
    systems = {row["id"]: row["system"] for row in _read(_key(sheet))}
    labelled: dict[str, list[dict[str, str]]] = {}
    for row in _read(sheet):
        for question, answers in QUESTIONS.items():
            row[question] = (row.get(question) or "").strip().lower()
            if row[question] not in answers or row.get("id") not in systems:
                raise JtsimpError(f"{sheet}: row {row.get('id')}: {question} must be one of {', '.join(answers)}")
        labelled.setdefault(systems[row["id"]], []).append(row)
    return [
        {"system": name, "sentences": len(rows)}
        | {
            f"{answer} %": 100 * sum(row[question] == answer for row in rows) / len(rows)
            for question, answers in QUESTIONS.items()
            for answer in answers
        }
        for name, rows in sorted(labelled.items())
    ]


def _key(sheet: Path) -> Path:
    return sheet.with_suffix(".key.tsv")


def _text(sentence: str) -> str:
    """One line, which a spreadsheet will not run as a formula."""
    return "'" * sentence.startswith(tuple("=+-@")) + sentence.replace("\n", "⏎")


def _write(path: Path, rows: Sequence[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter="\t", lineterminator="\n").writerows(rows)


def _read(path: Path) -> list[dict[str, str]]:
    rows = csv.DictReader(io.StringIO(decode(path.read_bytes(), None).text, newline=""), delimiter="\t")
    return [row for row in rows if any(row.values())]
