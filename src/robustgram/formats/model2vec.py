"""A folder that model2vec and sentence-transformers load as a static embedding model."""

import json
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import save

from ..runtime.arrays import Floats, Key
from ..runtime.errors import warn
from ..text.tokenizer import NOT_SPACE, Unicode, respellings, word_pattern
from ..text.word_rules import WordRules
from . import destination, output_kinds

# The rules of text/tokenizer.py that look at a character's neighbours, in Oniguruma's syntax.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Myanmar}\p{Khmer}\p{Tai_Tham}"
_UNSEEN = (
    rf"(?<![{_UNSPACED}])\x{{200b}}|(?<=[\p{{Latin}}\p{{Greek}}\p{{Cyrillic}}])[\x{{200c}}\x{{200d}}]+"
    r"|(?![\x{200b}-\x{200d}])[\p{Default_Ignorable_Code_Point}\x{640}]"
)
_APOSTROPHE = r"\x{2019}|(?<=[\p{L}\p{M}])[\x{2bc}\x{2018}\x{b4}](?=\p{L})"
_CASELESS = r"(?:[\p{M}\p{Lm}\x{200c}\x{200d}]|(?<!')'(?!'))*"
_FINAL_SIGMA = rf"\p{{Cased}}{_CASELESS}\KΣ(?!{_CASELESS}\p{{Cased}})"  # as Python lowers it
_PART = r"[\p{L}\p{N}\p{M}]"  # of a word
_FOLLOWED = {"name", "rules", "keep_case", "numbers", "hyphens", "strip_accents"}


def _replace(pattern: str, content: str) -> dict[str, Any]:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": content}


def _typographic_forms(words: list[str], word_rules: WordRules) -> Iterator[dict[str, Any]]:
    """Steps for forms such as ſ and ﬁ. NFKC would change more than we do.

    Each step is a pass over the text, so there are none for letters that no word has.
    """
    respell, sources = (
        Unicode(keep_case=True, version=word_rules.version).normalise,
        defaultdict(list),
    )
    letters = set(unicodedata.normalize("NFD", "".join(words) + " "))
    for character in map(chr, range(0x80, 0x20000)):
        if "<" in unicodedata.decomposition(character):
            plain = unicodedata.normalize("NFD", respell(f"0{character}0")[1:-1])
            folded = word_rules.tokenizer.normalise(plain)
            used = {c for c in unicodedata.normalize("NFD", folded) if c.isalnum()} <= letters
            if plain != unicodedata.normalize("NFD", character) and used:
                sources[plain].append(f"\\x{{{ord(character):x}}}")
    return (_replace(f"[{''.join(forms)}]", plain) for plain, forms in sources.items())


def _normalizer(words: list[str], word_rules: WordRules) -> dict[str, Any]:
    steps = [_replace(_UNSEEN, ""), *_typographic_forms(words, word_rules)]
    steps += [_replace(_APOSTROPHE, "'"), _replace(r"[\x{2010}\x{2011}]", "-")]
    steps += [_replace(*change) for change in respellings(word_rules.version).items()]
    steps.append({"type": "NFD"})
    if not word_rules.keep_case:
        steps += [_replace(_FINAL_SIGMA, "ς"), {"type": "Lowercase"}, _replace(r"i\x{307}+", "i")]
    if word_rules.strip_accents:
        steps.append(_replace(word_rules.accents.pattern, ""))
    hyphen = f"[{word_rules.hyphen_marks}]"
    if word_rules.hyphens == "split":
        steps.append(_replace(hyphen, " "))
    elif word_rules.hyphens == "join":
        steps.append(_replace(f"(?<={_PART}){hyphen}(?={_PART})", ""))
    return {"type": "Sequence", "normalizers": [*steps, {"type": "NFC"}]}


def _tokenizer(words: list[str], word_rules: WordRules) -> dict[str, Any]:
    folds = word_rules.name == "unicode"
    normalizer = _normalizer(words[:-1], word_rules) if folds else None
    pattern = {"Regex": word_pattern() if folds else NOT_SPACE.pattern}
    splitter = {"type": "Split", "pattern": pattern, "behavior": "Removed", "invert": True}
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
    own = word_rules.name == "custom" or (word_rules.record() or {}).keys() - _FOLLOWED
    if own or any(" " in word for word in words):
        warn(
            f"The tokenizer in {folder} follows only our rules for case, accents and hyphens, and "
            "splits keys that hold a space. Prepare texts for it with `robustgram tokens`."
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
        "config.json": {
            "model_type": "model2vec",
            "hidden_dim": size,
            "normalize": False,
            "max_length": None,  # or texts are cut at 512 tokens
        },
        "modules.json": [module],
    }
    files = {name: json.dumps(document).encode() for name, document in documents.items()}
    files["model.safetensors"] = save({"embeddings": rows})
    destination.write_folder(folder, files, output_kinds.VECTORS)
