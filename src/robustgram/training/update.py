"""Go on training a model with more text."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple, Unpack

import numpy as np

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..methods.fit import InitialVectors
from ..model.model import Model, contents_of, load, model_without_added_words, stored_options
from ..model.new_text import all_tokens
from ..model.vectors import vocabulary_of
from ..options import (
    FIXED_OPTIONS,
    METHODS,
    NOT_INHERITED_OPTIONS,
    UPDATE_OPTIONS,
    WINDOW_METHODS,
    Options,
    flag,
    listing_options,
)
from ..options.keywords import UpdateOptions
from ..runtime.arrays import Key, Longs
from ..runtime.errors import RobustgramError, UsageError, counted, list_some
from ..runtime.progress import Progress
from .epochs import OnEpoch
from .load_corpus import announcing_first_compile, check_machines, split_off_tokenizer
from .serving import altered_words
from .train import Trainer
from .warm_start import trained_rows


class _Merge(NamedTuple):
    """New text under a vocabulary that has both a model's words and the text's."""

    corpus: Corpus  # its word ids are in order of the old and the new text's counts together
    old_word_ids: Longs  # (n_old_words,) the id in that corpus of each of the model's words
    added_words: list[Key]
    n_dropped: int  # of the text's new words, by --min-count and --drop-top


def _with_model_key_type(model: Model, text: Corpus) -> Corpus:
    """The text with keys of the model's type. A file's "7" stands for an integer key 7."""
    example_key = model.index_to_key[0]
    if not isinstance(example_key, str):
        keys = [vocabulary_of(model).key_for(key) for key in text.keys]
        text = replace(text, keys=keys, has_spelling=False)
    if {type(key) for key in text.keys} != {type(example_key)}:
        raise UsageError(
            f"The model has keys like {example_key!r}, and {text.name} has {list_some(text.keys)}. "
            "The words of both must be strings, or those of both must be integers. Convert the new "
            "ones to match the model."
        )
    return text


def _merge_vocabularies(model: Model, text: Corpus, options: Options) -> _Merge:
    """Add the text's frequent new words to the model's, and number them all by frequency."""
    text = _with_model_key_type(model, text)
    n_old_words = len(model)

    # First list the model's words and then the added ones. Each word of the text gets its position
    # in that list, or −1 if it is dropped.
    positions = np.array([model.key_to_index.get(key, -1) for key in text.keys])
    is_added = (positions < 0) & (text.counts >= options.min_count)
    is_added[: options.drop_top] = False
    added_words = [text.keys[word_id] for word_id in np.flatnonzero(is_added)]
    positions[is_added] = n_old_words + np.arange(len(added_words))
    keys = model.index_to_key + added_words
    is_kept = positions >= 0
    if not is_kept.any():
        raise RobustgramError(
            f"There is nothing to learn from {text.name}: none of its words is in the model, or "
            f"occurs {counted(options.min_count, 'time')}. Lower --min-count, or add text."
        )

    # Then sort the list by the counts in the old and the new text together.
    total_counts = np.bincount(positions[is_kept], text.counts[is_kept], minlength=len(keys))
    total_counts[:n_old_words] += contents_of(model).counts
    by_frequency = np.argsort(-total_counts, kind="stable")
    id_by_position = np.argsort(by_frequency).astype(np.int32)
    sorted_keys = [keys[position] for position in by_frequency]
    new_word_ids = np.where(is_kept, id_by_position[positions], -1)
    return _Merge(
        corpus=text.with_vocabulary(sorted_keys, new_word_ids),
        old_word_ids=id_by_position[:n_old_words].astype(np.int64),
        added_words=added_words,
        n_dropped=int(np.count_nonzero(~is_kept)),
    )


def _describe_merge(merge: _Merge, tokens_read: int, min_count: int) -> str:
    """The message that tells the user what the new text did to the vocabulary."""
    added = counted(len(merge.added_words), "word")
    if merge.added_words:
        added += f" ({list_some(merge.added_words)})"
    n_unseen = np.count_nonzero(merge.corpus.counts[merge.old_word_ids] == 0)
    return (
        f"Read {counted(tokens_read, 'token')}. Added {added} to the model, and left out "
        f"{counted(merge.n_dropped, 'new word')} by --min-count {min_count}. The model keeps its "
        f"{counted(len(merge.old_word_ids), 'old word')}, of which the new text lacks {n_unseen:,}."
    )


def _require_updatable(model: Model) -> None:
    """Refuse a model that has no matrices to go on from, or whose vectors no longer match them."""
    method = model.options.get("method")
    if method not in WINDOW_METHODS:
        kind = METHODS.get(str(method), "another tool's")
        raise UsageError(
            f"Only Robust Gram, skip-gram and CBOW can be updated, not {kind} "
            "vectors. Train on all the text again, or start from them with train --init."
        )
    altered = altered_words(model)
    if altered:
        raise UsageError(
            f"An update cannot keep the vectors of {counted(len(altered), 'word')} that were "
            f"replaced or aligned after training: {list_some(altered)}. Update the model as it was "
            "trained and change them afterwards, or start from them with train --init."
        )


def _options_for_update(model: Model, user_options: Mapping[str, Any]) -> dict[str, Any]:
    """The model's options, overridden by the given ones, with the model itself as --init."""
    for name in (*FIXED_OPTIONS, "init"):
        if user_options.get(name) is not None:
            raise UsageError(
                f"An update cannot change {flag(name)}, which is fixed when a model is first "
                "trained. Leave it out, or train a new model. The options for an update are "
                f"{', '.join(UPDATE_OPTIONS)}."
            )
    inherited = {
        name: value
        for name, value in stored_options(model).items()
        if name not in NOT_INHERITED_OPTIONS
    }
    overrides = {name: value for name, value in user_options.items() if value is not None}
    return {**inherited, **overrides, "init": model}


def _initial_vectors(model: Model, merge: _Merge, loss: str) -> InitialVectors:
    """All that the model has learnt and counted, under the merged vocabulary's word ids."""
    contents = contents_of(model)
    tensors = trained_rows(model, np.arange(len(model)), loss)
    cooccurrence = item_cooccurrence.stored(contents.tensors)
    if cooccurrence is not None:
        n_words = len(merge.corpus.keys)
        cooccurrence = item_cooccurrence.renumbered(cooccurrence, merge.old_word_ids, n_words)
    return InitialVectors(merge.old_word_ids, tensors, contents.counts, cooccurrence)


def _record_update(old: Model, new: Model, merge: _Merge) -> None:
    """Give the new model's record the old one's list of updates, with this one at its end."""
    old_record = contents_of(old).record
    this_update = {
        "corpus": old_record["corpus"],
        "added": len(merge.added_words),
        "dropped": merge.n_dropped,
    }
    contents_of(new).record["updates"] = [*old_record.get("updates", []), this_update]


@listing_options(UPDATE_OPTIONS, inherited=True)
def update(
    model: Model | str | os.PathLike[str],
    corpus: Source,
    *,
    progress: bool | None = None,
    on_epoch: OnEpoch = None,
    **options: Unpack[UpdateOptions],
) -> Model:
    """Go on training a model with more text, and return the result as a new `Model`.

    `model` is a `Model` or the path of one, and is not changed. `corpus`, `progress` and `on_epoch`
    are as for `train`. Only Robust Gram, skip-gram and CBOW models can be updated.

    Every old word stays, and words that occur at least `min_count` times in the new text are added.
    The options are the old model's, apart from those that you give. The option `anchor` says how
    strongly the old words are held near their old vectors.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> "dog" in robustgram.update(model, ["the dog chased a cat"] * 20)
    True
    """
    original = model if isinstance(model, Model) else load(model)
    old = model_without_added_words(original)
    _require_updatable(old)
    user_options, function = split_off_tokenizer(options)
    display = Progress(progress)
    trainer = Trainer(_options_for_update(old, user_options), display)
    run_options = trainer.options
    if not isinstance(model, Model):  # the new model's options then name the old one's file
        run_options = replace(run_options, init=os.fspath(model))

    check_machines(run_options)
    with announcing_first_compile(display):
        text = all_tokens(
            vocabulary_of(old), corpus, run_options, display, function=function, adds_forms=True
        )
        # This drops no word that occurs, but it refuses an empty text, and sorts by frequency.
        text = text.with_limited_vocabulary(replace(run_options, min_count=1, drop_top=0))
        merge = _merge_vocabularies(old, text, run_options)
        display.say(_describe_merge(merge, text.tokens_read, run_options.min_count))
        start = _initial_vectors(old, merge, run_options.loss)
        new = trainer(merge.corpus, run_options, start=start, on_epoch=on_epoch)
    _record_update(old, new, merge)

    # The words of `add_vectors` were never trained. Those not learnt just now are added again.
    untrained_words = original.index_to_key[len(old) :]
    missing_words = [word for word in untrained_words if word not in new.key_to_index]
    if missing_words:
        new.add_vectors(missing_words, original[missing_words])
    return new
