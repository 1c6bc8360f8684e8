"""Exactly one line out for each line in, each a document of its own."""

from collections.abc import Iterator

from jtsimp.formats.source import Source
from jtsimp.record import Rewrite, Run


def transform(source: Source, rewrite: Rewrite) -> Iterator[bytes]:
    """The result line by line. A list's items and a glossary stay on their line, set apart by spaces."""
    runs = (
        Run(line, ((0, number, 1),), opens=True, closes=True, line_break=" ")
        for number, line in enumerate(source.lines(), 1)
    )
    for paragraph in rewrite(runs):
        body = paragraph.text.removesuffix("\n")
        yield (" ".join([body, *paragraph.glossary]) + paragraph.text[len(body) :]).encode()
