"""Task arithmetic: origin + μ (target − origin) + λ (tuned − origin). With μ = 1, that is target + λ (tuned − origin)."""

import math
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from jtsimp.lab.checkpoint import FLOATS, Tensor, find_checkpoint, read_json, tensors, write_like
from jtsimp.lab.folders import new_folder
from jtsimp.lab.task_vector import Difference, has_vocabulary_rows, lookup, task_vector
from jtsimp.record import JtsimpError

_CHAT_FILES = ("chat_template.jinja", "tokenizer_config.json", "special_tokens_map.json", "generation_config.json")
_WEIGHT_FILES = (".safetensors", ".bin", ".pt", ".pth", ".gguf")


def merge(origin: str, tuned: str, target: str, scale: float, output: Path, target_scale: float = 1.0) -> None:
    """Write the merged model, laid out, typed and tokenized as the target is."""
    if not math.isfinite(scale + target_scale):
        raise JtsimpError("a weight must be a finite number")
    origin_folder, target_folder = find_checkpoint(origin), find_checkpoint(target)
    base, receiver = tensors(origin_folder), tensors(target_folder)
    vector = task_vector(base, find_checkpoint(tuned))
    _check_match(base, receiver, vector)
    _check_vocabulary(origin_folder, target_folder)
    with new_folder(output) as folder:
        for file in dict.fromkeys(tensor.file for tensor in receiver.values()):
            own = (tensor for tensor in receiver.values() if tensor.file == file)
            write_like(
                file,
                folder / file.name,
                (rows for tensor in own for rows in _merged(tensor, base, vector, scale, target_scale)),
            )
        for file in target_folder.iterdir():
            if file.is_file() and file.suffix not in _WEIGHT_FILES:
                shutil.copyfile(file, folder / file.name)
        # A base model has no chat template, and takes the one that the vector was trained with.
        for name in _CHAT_FILES if _has_chat_template(origin_folder) and not _has_chat_template(target_folder) else ():
            if (origin_folder / name).exists():
                shutil.copyfile(origin_folder / name, folder / name)


def _has_chat_template(folder: Path) -> bool:
    return (folder / _CHAT_FILES[0]).exists() or "chat_template" in read_json(folder / _CHAT_FILES[1])


def _merged(
    tensor: Tensor, base: dict[str, Tensor], vector: dict[str, Difference], scale: float, target_scale: float
) -> Iterator[Any]:
    origin = lookup(base, tensor.name)
    if tensor.dtype not in FLOATS or not origin:
        yield np.fromfile(tensor.file, np.uint8, tensor.end - tensor.start, offset=tensor.start)
        return
    difference = vector.get(tensor.name) or vector.get(origin.name)
    for first, last in tensor.slices():
        rows = tensor.rows(first, last)
        # The rows of tokens that only the target has stay as they are.
        shared = rows[: max(0, origin.height - first)]
        if len(shared) and target_scale != 1:
            shared += (target_scale - 1) * (shared - origin.rows(first, first + len(shared)))
        if len(shared) and difference:
            shared += scale * difference(first, first + len(shared))
        with np.errstate(over="ignore"):
            stored = rows.astype(FLOATS[tensor.dtype])
        if not np.isfinite(stored).all() and np.isfinite(tensor.rows(first, last)).all():
            raise JtsimpError(f"{tensor.name}: the merged values do not fit {tensor.dtype}")
        yield stored


def _check_match(base: dict[str, Tensor], receiver: dict[str, Tensor], vector: dict[str, Difference]) -> None:
    for name in base | receiver | vector:
        origin, target = lookup(base, name), lookup(receiver, name)
        if not origin or not target:
            raise JtsimpError(f"{name}: the {'target' if origin else 'origin'} model lacks this tensor")
        is_extended = (
            has_vocabulary_rows(name) and origin.shape[1:] == target.shape[1:] and origin.height < target.height
        )
        if origin.shape != target.shape and not is_extended:
            raise JtsimpError(
                f"{name}: its shape is {list(origin.shape)} in the origin and {list(target.shape)} in the target"
            )
        if (origin.dtype in FLOATS) != (target.dtype in FLOATS) or (
            target.dtype not in FLOATS and name.endswith("weight")
        ):
            raise JtsimpError(
                f"{name}: is {origin.dtype} in the origin and {target.dtype} in the target; weights must be bf16, fp16 or fp32"
            )
        if name in base and name not in receiver and not _are_equal(origin, base.get(target.name)):
            raise JtsimpError(f"{name}: the target ties this tensor to its input embedding, and the origin does not")


def _are_equal(one: Tensor, other: Tensor | None) -> bool:
    return other is not None and all(np.array_equal(one.rows(*rows), other.rows(*rows)) for rows in one.slices())


def _check_vocabulary(origin: Path, target: Path) -> None:
    """Adding rows makes sense only if each row is the same token in both models."""
    ours, theirs = (read_json(folder / "tokenizer.json").get("model", {}).get("vocab") for folder in (origin, target))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        moved = [token for token, row in ours.items() if theirs.get(token, row) != row]
        if moved:
            raise JtsimpError(
                f"the embeddings do not match: the tokenizers number {len(moved)} tokens differently, such as {moved[0]!r}"
            )
