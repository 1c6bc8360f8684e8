"""Model folders that are never left half-written."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jtsimp.record import JtsimpError


@contextmanager
def new_folder(output: Path) -> Iterator[Path]:
    """A hidden folder to fill, which takes the output's name only when it is complete."""
    if output.exists() and any(output.iterdir()):
        raise JtsimpError(f"{output}: exists already and is not empty")
    partial = output.resolve().with_name(f".{output.resolve().name}.part")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        yield partial
        partial.replace(output.resolve())
    finally:
        shutil.rmtree(partial, ignore_errors=True)
