"""Go on training a model with more text."""

import os
from dataclasses import replace
from typing import Unpack

import numpy as np

from ..corpus import item_cooccurrence
from ..corpus.encoded import Corpus
from ..corpus.sources import Source
from ..methods.fit import InitialVectors
from ..model.model import Model, as_trained, contents_of, load, stored_options
from ..model.new_text import all_tokens
from ..model.vectors import vocabulary_of
from ..options import (
    FIXED_OPTIONS,
    METHODS,
    OF_ONE_RUN,
    UPDATE_OPTIONS,
    WINDOW_METHODS,
    Options,
    flag,
    listing_options,
)
from ..options.keywords import UpdateOptions
from ..runtime.arrays import Key, Longs
from ..runtime.errors import RobustgramError, UsageError, counted, some
from ..runtime.progress import Progress
from .load_corpus import announcing, check_machines, own_tokenizer
from .serving import altered_words
from .train import OnEpoch, Trainer
from .warm_start import raw_vectors


def _merged(model: Model, text: Corpus, options: Options) -> tuple[Corpus, Longs, list[Key], int]:
    """The text under the grown vocabulary, the old words' places, and the words added and left."""
    if not isinstance(model.index_to_key[0], str):
        text = replace(
            text, keys=[vocabulary_of(model).key_for(key) for key in text.keys], spelt=False
        )
    if {type(key) for key in text.keys} != {type(model.index_to_key[0])}:
        raise UsageError(
            f"The model has keys like {model.index_to_key[0]!r}, and {text.name} has "
            f"{some(text.keys)}. Both need strings, or both integers."
        )
    places = np.array([model.key_to_index.get(key, -1) for key in text.keys])
    fresh = (places < 0) & (text.counts >= options.min_count)
    fresh[: options.drop_top] = False
    added = [text.keys[word] for word in np.flatnonzero(fresh)]
    places[fresh] = len(model) + np.arange(len(added))
    known, keys = places >= 0, model.index_to_key + added
    if not known.any():
        raise RobustgramError(
            f"There is nothing to learn from {text.name}: none of its words is in the model, or "
            f"occurs {counted(options.min_count, 'time')}. Lower --min-count, or add text."
        )
    totals = np.bincount(places[known], text.counts[known], len(keys))
    totals[: len(model)] += contents_of(model).counts
    order = np.argsort(-totals, kind="stable")
    ranks = np.argsort(order).astype(np.int32)
    merged = text.under([keys[word] for word in order], np.where(known, ranks[places], -1))
    return merged, ranks[: len(model)].astype(np.int64), added, int((~known).sum())


@listing_options(UPDATE_OPTIONS, inherited=True)
def update(
    model: Model | str | os.PathLike[str],
    corpus: Source,
    *,
    progress: bool | None = None,
    on_epoch: OnEpoch = None,
    **options: Unpack[UpdateOptions],
) -> Model:
    """A new model that goes on from this one with more text. The old one is not changed.

    Every old word stays, and words seen `min_count` times in the new text are added. The options
    are the old model's, apart from those given, and `anchor` holds old words near their places.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> "dog" in robustgram.update(model, ["the dog chased a cat"] * 20)
    True
    """
    whole = model if isinstance(model, Model) else load(model)
    old = as_trained(whole)
    if (method := old.options.get("method")) not in WINDOW_METHODS:
        kind = METHODS.get(str(method), "another tool's")
        raise UsageError(
            f"Only Robust Gram, skip-gram and CBOW can be updated, not {kind} "
            "vectors. Train on all the text again, or start from them with train --init."
        )
    if altered := altered_words(old):
        raise UsageError(
            f"An update cannot keep the vectors of {counted(len(altered), 'word')} that were "
            f"replaced or aligned after training: {some(altered)}. Update the model as it was "
            "trained and change them afterwards, or start from them with train --init."
        )
    asked, function = own_tokenizer(options)
    for name in (*FIXED_OPTIONS, "init"):
        if asked.get(name) is not None:
            raise UsageError(
                f"An update cannot change {flag(name)}. It takes {', '.join(UPDATE_OPTIONS)}."
            )
    given = {name: value for name, value in stored_options(old).items() if name not in OF_ONE_RUN}
    given |= {name: value for name, value in asked.items() if value is not None}
    trainer = Trainer({**given, "init": old}, display := Progress(progress))
    chosen = trainer.options
    if not isinstance(model, Model):
        chosen = replace(chosen, init=os.fspath(model))

    check_machines(chosen)
    with announcing(display):
        text = all_tokens(vocabulary_of(old), corpus, chosen, display, function=function)
        text = text.limited(replace(chosen, min_count=1, drop_top=0))
        merged, rows, added, dropped = _merged(old, text, chosen)
        display.say(
            f"Read {counted(text.tokens_read, 'token')}. Added {counted(len(added), 'word')}"
            f"{f' ({some(added)})' if added else ''}, and dropped {dropped:,} new ones by "
            f"--min-count {chosen.min_count}. All {counted(len(old), 'old word')} stay, "
            f"{np.count_nonzero(merged.counts[rows] == 0):,} of them unseen in this text."
        )
        tensors = raw_vectors(old, np.arange(len(old)), chosen.loss)
        if (counts := item_cooccurrence.stored(contents_of(old).tensors)) is not None:
            counts = item_cooccurrence.renumbered(counts, rows, len(merged.keys))
        start = InitialVectors(rows, tensors, contents_of(old).counts, counts)
        new = trainer(merged, chosen, start=start, on_epoch=on_epoch)
    facts = {"corpus": contents_of(old).record["corpus"], "added": len(added), "dropped": dropped}
    contents_of(new).record["updates"] = [*contents_of(old).record.get("updates", []), facts]
    if extras := [key for key in whole.index_to_key[len(old) :] if key not in new.key_to_index]:
        new.add_vectors(extras, whole[extras])  # those of add_vectors, which were never trained
    return new
