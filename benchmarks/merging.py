"""A merge of checkpoints that are much larger than the memory that it may use."""

import json
from collections.abc import Iterator
from pathlib import Path

import ml_dtypes
import numpy as np
from safetensors.numpy import save_file

from benchmarks.running import BIN, usage

_CAP = 2 * 10**9
# An 8B model's embedding, which is 2.1 GB in fp32, and enough of its other matrices to pass 4 GB in bf16.
_SHARDS = [{"model.embed_tokens.weight": (128_256, 4_096)}] + [
    {
        f"model.layers.{3 * shard + layer}.mlp.{name}.weight": (14_336, 4_096)
        for layer in range(3)
        for name in ("up", "gate", "down")
    }
    for shard in range(3)
]


def merging(data: Path, work: Path) -> Iterator[str]:
    for value, name in enumerate("abc", 1):
        (work / name).mkdir()
        for index, shapes in enumerate(_SHARDS):
            save_file(
                {key: np.full(shape, value, ml_dtypes.bfloat16) for key, shape in shapes.items()},
                work / name / f"model-{index}.safetensors",
            )
        index_of = {key: f"model-{index}.safetensors" for index, shapes in enumerate(_SHARDS) for key in shapes}
        (work / name / "model.safetensors.index.json").write_text(json.dumps({"weight_map": index_of}))
    models = (
        "--origin",
        work / "a",
        "--tuned",
        work / "b",
        "--target",
        work / "c",
        "--scale",
        1.5,
        "--output",
        work / "merged",
    )
    seconds, megabytes = usage("prlimit", f"--as={_CAP}", BIN / "jtsimp-lab", "merge", *models)
    size = sum(file.stat().st_size for file in (work / "merged").iterdir())
    last = np.fromfile(file := work / "merged/model-3.safetensors", ml_dtypes.bfloat16, offset=file.stat().st_size - 2)[
        0
    ]
    yield f"merge of three {size / 1e9:.1f} GB checkpoints under a 2 GB cap: {seconds:.0f} s, peak {megabytes:.0f} MB, 3 + 1.5 (2 - 1) = {last}"
