"""A folder that model2vec and sentence-transformers load as a static embedding model."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from ..runtime.arrays import Floats, Key
from ..runtime.errors import warn
from ..text.tokenizer import word_pattern
from ..text.word_rules import WordRules
from . import destination


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _tokenizer(words: list[str], word_rules: WordRules) -> dict[str, Any]:
    normalizer, splitter = None, {"type": "WhitespaceSplit"}
    if word_rules.name == "unicode":
        steps = [{"type": "NFD"}, _replace("’", "'"), _replace(r"[\x{ad}\x{feff}\x{2060}]", "")]
        steps += [] if word_rules.keep_case else [{"type": "Lowercase"}, _replace(r"i\x{307}", "i")]
        steps += [_replace(r"[\x{300}-\x{36f}]", "")] if word_rules.strip_accents else []
        if word_rules.hyphens != "keep":
            steps.append(_replace("-", " " if word_rules.hyphens == "split" else ""))
        normalizer = {"type": "Sequence", "normalizers": [*steps, {"type": "NFC"}]}
        found: dict[str, Any] = {
            "pattern": {"Regex": word_pattern()},
            "behavior": "Removed",
            "invert": True,
        }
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


def write(folder: Path, keys: list[Key], vectors: Floats, word_rules: WordRules) -> None:
    words, unknown = [str(key) for key in keys], "[UNK]"
    while unknown in words:
        unknown += "_"
    own = (
        word_rules.name == "custom"
        or word_rules.segment
        or word_rules.replacements
        or word_rules.phrases
    )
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
        "tokenizer.json": _tokenizer([*words, unknown], word_rules),
        "config.json": {"model_type": "model2vec", "hidden_dim": size, "normalize": False},
        "modules.json": [module],
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    files["model.safetensors"] = save({"embeddings": rows})
    destination.write_folder(folder, files)
