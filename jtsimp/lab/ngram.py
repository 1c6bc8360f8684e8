"""The KenLM 5-gram model that ranks candidates in context."""

import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path


def build_ngram_model(sentences: Iterable[list[str]], output: Path) -> None:
    """Estimate, prune and quantize a model. KenLM's `lmplz` and `build_binary` must be on the PATH."""
    with tempfile.TemporaryDirectory() as folder:
        text, arpa = Path(folder, "text"), Path(folder, "arpa")
        with text.open("w", encoding="utf-8") as file:
            file.writelines(" ".join(words) + "\n" for words in sentences)
        prune = ["--prune", "2", "2", "4", "6", "8"]
        estimate = ["lmplz", "-o", "5", "-S", "1G", "-T", folder, *prune, "--discount_fallback", "--skip_symbols"]
        subprocess.run([*estimate, "--text", text, "--arpa", arpa], check=True, capture_output=True)
        subprocess.run(
            ["build_binary", "-q", "6", "-b", "6", "-a", "22", "trie", arpa, output], check=True, capture_output=True
        )
