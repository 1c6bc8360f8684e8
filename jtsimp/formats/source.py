"""A document to be read."""

import io
from collections.abc import Iterator
from typing import NamedTuple

from jtsimp.formats.decoding import Decoded, decode, read_lines
from jtsimp.record import JtsimpError

LARGEST_FILE = 50 * 2**20


class Source(NamedTuple):
    """The bytes of a document, and the options for reading them."""

    stream: io.BufferedIOBase
    encoding: str | None = None
    fields: tuple[str, ...] = ()
    reflow: bool = True
    """Whether hard-wrapped lines may be joined."""

    def lines(self) -> Iterator[str]:
        """The lines as they arrive."""
        return read_lines(self.stream, self.encoding)

    def read(self) -> bytes:
        """The whole document, for the formats that cannot stream."""
        content = self.stream.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise JtsimpError(f"larger than the limit of {LARGEST_FILE >> 20} MB for this format")
        return content

    def text(self) -> Decoded:
        """The whole document as text, with its own line ends."""
        return decode(self.read(), self.encoding)
