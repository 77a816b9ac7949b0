"""Two other ways to measure a word's change, which `compare` is judged against."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from robustgram import align
from robustgram.backends.task import Matrix, Parameters
from robustgram.backends.threads import Threads
from robustgram.corpus.chunks import Grain
from robustgram.methods.schedule import Schedule
from robustgram.methods.window import make_task
from robustgram.runtime.arrays import unit
from robustgram.runtime.parallel import Team
from robustgram.runtime.progress import Progress
from robustgram.training.train import train_encoded


def _sides(corpus, on_first):
    return [corpus.of_documents(wanted) for wanted in (on_first, ~on_first)]


def procrustes(corpus, on_first, options):
    """A model of each side, and one rotated onto the other. NaN for a word that either lacks."""
    a, b = (
        train_encoded(s.limited(options), options, Progress()) for s in _sides(corpus, on_first)
    )
    b, shared = align(a, b), [key for key in a if key in b.key_to_index]
    found = dict(zip(shared, 1 - (unit(a[shared]) * unit(b[shared])).sum(axis=1), strict=True))
    return np.array([found.get(key, np.nan) for key in corpus.keys])


def tagged(corpus, on_first, options):
    """One model, in which a word has an input vector for each side and one output vector."""
    words, whole = len(corpus.keys), make_task(corpus, options)
    outputs, inputs, epochs = Matrix.zeros(words, options.dim), [], []
    with Team(options.threads) as team:
        for side in _sides(corpus, on_first):
            inputs.append(Matrix.zeros(words, options.dim))
            inputs[-1].fill(np.random.default_rng(0), 1 / options.dim)
            parameters = Parameters(inputs[-1], outputs, np.zeros(words, "f"))
            grain = Grain(1000, len(side.ids) // 32)  # so that the sides take turns evenly
            backend = Threads(parameters, replace(whole, ids=side.ids), grain, team)
            epochs.append(Schedule(side, options, backend, None).epoch)
        for number in range(options.epochs):
            list(zip_longest(*(epoch(number, 0) for epoch in epochs)))
    a, b = (unit(matrix.rows - np.average(matrix.rows, 0, corpus.counts > 0)) for matrix in inputs)
    return 1 - (a * b).sum(axis=1)


def controlled(measure, corpus, on_first, options, shuffles=3):
    """The distance, less its mean with the documents shuffled."""
    random = np.random.default_rng(0)
    null = [measure(corpus, random.permutation(on_first), options) for _ in range(shuffles)]
    mean = np.ma.masked_invalid(null).mean(axis=0).filled(np.nan)
    return measure(corpus, on_first, options) - mean
