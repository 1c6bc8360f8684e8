"""The outside corpora, read from the folder that docs/data.md describes."""

import csv
import hashlib
import json
import lzma
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

_UNLIKE_NOTICES = ("nta-tax-answer", "ordinances-sabae", "seido-navi")


class AdminDocument(NamedTuple):
    """A document of a public body. `use` is `train`, `development` (it is one of the 41 notices) or `unseen`."""

    id: str
    corpus: str
    title: str
    text: str
    notice_like: bool
    use: str


def _open(path: Path) -> IO[str]:
    return lzma.open(path, "rt", encoding="utf-8") if path.suffix == ".xz" else path.open(encoding="utf-8")


def read_tsv(path: Path) -> list[dict[str, str]]:
    """The rows of an unquoted TSV with a header."""
    with _open(path) as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def bucket(key: str, buckets: int) -> int:
    """A number below `buckets` that depends only on the key."""
    return int(hashlib.sha256(key.encode()).hexdigest(), 16) % buckets


def admin_documents(data: Path) -> Iterator[AdminDocument]:
    """Every administrative document. A tenth of the notice-like ones is set aside, unseen, for reading rounds."""
    development = {
        key
        for row in read_tsv(data / "notices/SOURCES.tsv")
        for key in row["admin_doc_id"].replace(",", " ").replace(";", " ").split()
    }
    for path in sorted(data.glob("admin/*/docs.jsonl*")):
        with _open(path) as file:
            for document in map(json.loads, file):
                key, corpus = document["id"], path.parent.name
                like = corpus not in _UNLIKE_NOTICES or bool(document.get("personal"))
                use = "development" if key in development else "unseen" if like and bucket(key, 10) == 0 else "train"
                yield AdminDocument(key, corpus, document["title"], document["text"], like, use)


def general_sentences(data: Path) -> Iterator[str]:
    """Sentences of Wikipedia and Wikinews."""
    for path in sorted(data.glob("general/*/sentences.txt.xz")):
        with _open(path) as file:
            yield from (line.rstrip("\n") for line in file)


@cache
def snow_pairs(data: Path, held_out: bool = False) -> list[tuple[str, str]]:
    """SNOW T15 and T23. One source sentence in a hundred is held out, on whichever side it occurs."""
    rows = (row for name in ("snow-t15", "snow-t23") for row in read_tsv(data / "parallel" / name / "pairs.tsv"))
    return [(row["source"], row["target"]) for row in rows if (bucket(row["source"], 100) == 0) == held_out]
