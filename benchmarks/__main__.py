"""Runs the benchmarks that are named, or all."""

import tempfile
from pathlib import Path

import click

from benchmarks.engines import batches, cold_start, dictionary, gpu, model
from benchmarks.merging import merging
from benchmarks.scaling import scaling, streaming

BENCHMARKS = {run.__name__: run for run in (dictionary, model, gpu, cold_start, batches, scaling, streaming, merging)}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(BENCHMARKS)))
@click.option(
    "--data", type=click.Path(path_type=Path, exists=True), required=True, help="The folder of outside corpora."
)
def main(names: tuple[str, ...], data: Path) -> None:
    """Needs Linux, GNU time and two idle cores."""
    for name in names or BENCHMARKS:
        with tempfile.TemporaryDirectory() as work:
            for line in BENCHMARKS[name](data, Path(work)):
                print(line, flush=True)


main()
