"""A folder that model2vec and sentence-transformers load as a static embedding model.

Beside the vectors, the folder describes a tokenizer for Hugging Face's `tokenizers` package. That
tokenizer repeats the rules of text/tokenizer.py, so that both find the same words in a text.
"""

import json
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from safetensors.numpy import save

from ..runtime.arrays import Floats, Key
from ..runtime.errors import warn
from ..text.tokenizer import NOT_SPACE, Unicode, respellings, word_pattern
from ..text.word_rules import WordRules
from . import destination, output_kinds

_Step: TypeAlias = dict[str, Any]  # one of a normalizer's passes over the text

# The patterns below are in the syntax of Oniguruma, which `tokenizers` uses.
# The scripts that are written without spaces between words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Myanmar}\p{Khmer}\p{Tai_Tham}"
_INVISIBLE = (
    # A zero-width space, unless it parts words in one of those scripts.
    rf"(?<![{_UNSPACED}])\x{{200b}}"
    # Zero-width joiners and non-joiners, in the scripts whose spelling has no use for them.
    r"|(?<=[\p{Latin}\p{Greek}\p{Cyrillic}])[\x{200c}\x{200d}]+"
    # Any other character that is not shown, such as a soft hyphen, and the Arabic tatweel.
    r"|(?![\x{200b}-\x{200d}])[\p{Default_Ignorable_Code_Point}\x{640}]"
)
# ’ anywhere, and ʼ ‘ ´ between letters, as in "don´t".
_APOSTROPHE = r"\x{2019}|(?<=[\p{L}\p{M}])[\x{2bc}\x{2018}\x{b4}](?=\p{L})"
_UNICODE_HYPHEN = r"[\x{2010}\x{2011}]"  # the typographic and the non-breaking hyphen
# What may stand between two letters of a word, and has no case: marks, joiners, one apostrophe.
_CASELESS = r"(?:[\p{M}\p{Lm}\x{200c}\x{200d}]|(?<!')'(?!'))*"
# A Σ that ends a word, as in ΛΟΓΟΣ. Python lowers it to ς.
_FINAL_SIGMA = rf"\p{{Cased}}{_CASELESS}\KΣ(?!{_CASELESS}\p{{Cased}})"
_DOTTED_I = r"i\x{307}+"  # i and a combining dot, which is what lowering İ gives
_WORD_CHARACTER = r"[\p{L}\p{N}\p{M}]"  # a letter, a digit or a mark

_SEARCHED_CODE_POINTS = range(0x80, 0x20000)  # where typographic forms are looked for
# The settings of `WordRules` that the exported tokenizer follows.
_FOLLOWED_SETTINGS = {"name", "rules", "keep_case", "numbers", "hyphens", "strip_accents"}


def _replace_step(pattern: str, replacement: str) -> _Step:
    return {"type": "Replace", "pattern": {"Regex": pattern}, "content": replacement}


def _decompose(text: str) -> str:
    """The text with accents apart from their letters."""
    return unicodedata.normalize("NFD", text)


def _typographic_steps(words: list[str], word_rules: WordRules) -> list[_Step]:
    """Steps that turn forms such as ſ and ﬁ into plain letters. NFKC would change more than we do.

    Each step costs a pass over the text. So a form gets no step if its plain text has a letter
    that none of the `words` has.
    """
    respell = Unicode(keep_case=True, version=word_rules.version).normalise
    vocabulary_characters = set(_decompose("".join(words) + " "))
    forms_by_plain_text = defaultdict(list)
    for code_point in _SEARCHED_CODE_POINTS:
        character = chr(code_point)
        if "<" not in unicodedata.decomposition(character):  # it has no tag such as <compat>
            continue
        # The digits around the character keep it from the start and the end of a word.
        plain_text = _decompose(respell(f"0{character}0")[1:-1])
        folded_text = _decompose(word_rules.tokenizer.normalise(plain_text))
        letters = {letter for letter in folded_text if letter.isalnum()}
        is_needed = letters <= vocabulary_characters
        if is_needed and plain_text != _decompose(character):
            forms_by_plain_text[plain_text].append(rf"\x{{{code_point:x}}}")
    return [
        _replace_step(f"[{''.join(forms)}]", plain_text)
        for plain_text, forms in forms_by_plain_text.items()
    ]


def _normalizer(words: list[str], word_rules: WordRules) -> dict[str, Any]:
    """The steps that respell a text as the word rules do, before it is cut into words."""
    steps = [
        _replace_step(_INVISIBLE, ""),
        *_typographic_steps(words, word_rules),
        _replace_step(_APOSTROPHE, "'"),
        _replace_step(_UNICODE_HYPHEN, "-"),
    ]
    for spelling, replacement in respellings(word_rules.version).items():
        steps.append(_replace_step(spelling, replacement))
    steps.append({"type": "NFD"})
    if not word_rules.keep_case:
        steps.append(_replace_step(_FINAL_SIGMA, "ς"))
        steps.append({"type": "Lowercase"})
        steps.append(_replace_step(_DOTTED_I, "i"))
    if word_rules.strip_accents:
        steps.append(_replace_step(word_rules.accents.pattern, ""))
    hyphen = f"[{word_rules.hyphen_marks}]"
    if word_rules.hyphens == "split":
        steps.append(_replace_step(hyphen, " "))
    elif word_rules.hyphens == "join":
        steps.append(_replace_step(f"(?<={_WORD_CHARACTER}){hyphen}(?={_WORD_CHARACTER})", ""))
    steps.append({"type": "NFC"})
    return {"type": "Sequence", "normalizers": steps}


def _tokenizer(words: list[str], word_rules: WordRules) -> dict[str, Any]:
    """The content of tokenizer.json. The token for unknown words gets the id after the last."""
    if word_rules.name == "unicode":
        normalizer = _normalizer(words, word_rules)
        token_pattern = word_pattern()
    else:
        normalizer = None
        token_pattern = NOT_SPACE.pattern

    unknown_token = "[UNK]"
    while unknown_token in words:
        unknown_token += "_"
    word_ids = {word: word_id for word_id, word in enumerate([*words, unknown_token])}
    return {
        "version": "1.0",
        "truncation": None,
        "padding": None,
        "post_processor": None,
        "decoder": None,
        "added_tokens": [],
        "normalizer": normalizer,
        "pre_tokenizer": {
            "type": "Split",
            "pattern": {"Regex": token_pattern},
            "behavior": "Removed",
            "invert": True,  # what the pattern matches is kept, and the rest is removed
        },
        "model": {"type": "WordLevel", "vocab": word_ids, "unk_token": unknown_token},
    }


def _can_follow_rules(words: list[str], word_rules: WordRules) -> bool:
    """Whether the exported tokenizer will find the same words as ours."""
    if word_rules.name == "custom":
        return False
    settings = word_rules.record()
    if settings and not settings.keys() <= _FOLLOWED_SETTINGS:
        return False
    return not any(" " in word for word in words)


def write(folder: Path, keys: list[Key], vectors: Floats, word_rules: WordRules) -> None:
    """Write the folder for `vectors` (n_words, dim), which have a row for each key."""
    words = [str(key) for key in keys]
    if not _can_follow_rules(words, word_rules):
        warn(
            f"The tokenizer in {folder} follows only robustgram's rules for case, accents and "
            "hyphens, and splits any word that holds a space. So it may find other words in a text "
            "than the model learnt. Prepare texts for it with `robustgram tokens`."
        )
    config = {
        "model_type": "model2vec",
        "hidden_dim": vectors.shape[1],
        "normalize": False,
        "max_length": None,  # or texts are cut at 512 tokens
    }
    module = {
        "idx": 0,
        "name": "0",
        "path": ".",
        "type": "sentence_transformers.models.StaticEmbedding",
    }
    unknown_vector = np.zeros_like(vectors[:1])
    files = {
        "tokenizer.json": json.dumps(_tokenizer(words, word_rules)).encode(),
        "config.json": json.dumps(config).encode(),
        "modules.json": json.dumps([module]).encode(),
        "model.safetensors": save({"embeddings": np.vstack([vectors, unknown_vector])}),
    }
    destination.write_folder(folder, files, output_kinds.VECTORS)
