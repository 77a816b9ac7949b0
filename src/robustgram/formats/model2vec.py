"""A folder that model2vec and sentence-transformers load as a static embedding model."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from ..arrays import Floats, Key
from ..errors import warn
from ..text.folding import Folding
from . import destination

# Our word pattern, as far as the regular expressions of Hugging Face's tokenizers can say it.
_WORD = (
    r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*"
    r"(?:(?:[-'_·\x{200c}\x{200d}]|(?<=\d)[.,](?=\d))[\p{L}\p{N}\p{M}]+)*"
)


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _tokenizer(words: list[str], folding: Folding) -> dict[str, Any]:
    normalizer, splitter = None, {"type": "WhitespaceSplit"}
    if folding.name == "unicode":
        steps = [{"type": "NFD"}, _replace("’", "'"), _replace(r"[\x{ad}\x{feff}\x{2060}]", "")]
        steps += [] if folding.keep_case else [{"type": "Lowercase"}, _replace(r"i\x{307}", "i")]
        steps += [_replace(r"[\x{300}-\x{36f}]", "")] if folding.strip_accents else []
        if folding.hyphens != "keep":
            steps.append(_replace("-", " " if folding.hyphens == "split" else ""))
        normalizer = {"type": "Sequence", "normalizers": [*steps, {"type": "NFC"}]}
        found: dict[str, Any] = {"pattern": {"Regex": _WORD}, "behavior": "Removed", "invert": True}
        splitter = {"type": "Split", **found}
    vocabulary = {word: number for number, word in enumerate(words)}
    return {
        "version": "1.0",
        **dict.fromkeys(("truncation", "padding", "post_processor", "decoder")),
        "added_tokens": [],
        "normalizer": normalizer,
        "pre_tokenizer": splitter,
        "model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": words[-1]},
    }


def write(folder: Path, keys: list[Key], vectors: Floats, folding: Folding) -> None:
    words, unknown = [str(key) for key in keys], "[UNK]"
    while unknown in words:
        unknown += "_"
    own = folding.name == "custom" or folding.segment or folding.replacements or folding.phrases
    if own or any(" " in word for word in words):
        warn(
            f"The tokenizer in {folder} does not segment, replace or join words, and splits keys "
            "that hold a space. Prepare texts for it with `robustgram tokens`."
        )
    size, rows = vectors.shape[1], np.vstack([vectors, np.zeros_like(vectors[:1])])
    module = {
        "idx": 0,
        "name": "0",
        "path": ".",
        "type": "sentence_transformers.models.StaticEmbedding",
    }
    documents = {
        "tokenizer.json": _tokenizer([*words, unknown], folding),
        "config.json": {"model_type": "model2vec", "hidden_dim": size, "normalize": False},
        "modules.json": [module],
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    files["model.safetensors"] = save({"embeddings": rows})
    destination.make_folder(folder)
    for name in files:
        destination.check(folder / name)
    for name, content in files.items():
        with destination.writing(folder / name) as file:
            file.write(content)
