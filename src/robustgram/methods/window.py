"""Robust Gram, skip-gram and CBOW: one trainer, by stochastic gradient descent on

    Σ_predictions loss(h, t)  +  Σ_v n_v^p · (λ1 (‖x_v‖² + ‖y_v‖²) + λ2 ‖x_v − y_v‖²)

where h is a context word's x, or the window's mean. Skip-gram and CBOW have λ1 = λ2 = 0.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ..arrays import Doubles, Floats, Longs
from ..backends.cuda import Cuda
from ..backends.task import Backend, Job, Matrix, Noise, Outcome, Parameters, Task
from ..backends.threads import Threads
from ..corpus.chunks import Chunk, Grain, cut_lines, shuffled
from ..corpus.encoded import Corpus, keep_chances, require_pairs
from ..corpus.huffman import Tree, huffman
from ..errors import RobustgramError, counted
from ..kernels.sampling import CERTAIN, fill_alias_table
from ..options import SOFTMAX_LIMIT, Options
from ..parallel import Team
from ..progress import Progress
from .fit import Fit, descend, require_memory

_FINAL_RATE = 1e-4  # as a share of the first
_HOT_VISITS = 32  # a node that a chunk visits about so often is copied for each thread


def make_task(corpus: Corpus, options: Options) -> Task:
    def shares(expected: Doubles) -> Floats:
        return (expected ** (options.penalty_power - 1)).astype(np.float32)

    keep, counts = keep_chances(corpus.counts, options.sample), np.maximum(corpus.counts, 1)
    against: Noise | Tree | None = None
    visits = np.zeros(0)
    if options.loss == "hierarchical":
        against = Tree.of(huffman(counts))
        visits = against.visits(counts * keep)
    elif options.negative:
        noise = counts.astype(np.float64) ** options.ns_exponent
        against = Noise(options.negative, np.empty_like(counts))
        fill_alias_table(noise / noise.mean(), against.table)
    return Task(
        ids=corpus.ids,
        keep=np.ceil(keep * CERTAIN).astype(np.int64),
        window=options.window,
        average=options.method == "cbow",
        against=against,
        euclidean=options.loss == "euclidean",
        shrink=options.shrink,
        tie=options.tie,
        shares=shares(counts * keep),
        node_shares=shares(visits),
    )


def _grain(corpus: Corpus, options: Options) -> Grain:
    tokens = len(corpus.ids)
    if options.loss == "softmax":  # a chunk is one step, which cannot be interrupted
        return Grain(16, max(1, min(512, tokens // 64, 2**31 // (len(corpus.keys) * options.dim))))
    size = min(32_768, 2**18 // max(options.negative, 1), max(tokens // 64, 1000))
    return Grain(min(size, 1000), size)


def _jobs(pieces: Longs, grain: Grain, options: Options, epoch: int) -> Iterator[Job]:
    def rate(done: int) -> float:
        return options.lr * (1 - (1 - _FINAL_RATE) * (epoch + done / tokens) / options.epochs)

    random, tokens = np.random.default_rng([options.seed, 1 + epoch]), int(pieces[-1, 2])
    window_seed = int(random.integers(2**63))
    for chunk in shuffled(pieces, grain, random):
        rates = rate(chunk.before), rate(chunk.before + chunk.tokens)
        yield Job(chunk, *rates, window_seed, int(random.integers(2**63)))


def _check_size(corpus: Corpus, options: Options) -> None:
    words = len(corpus.keys)
    if options.loss == "softmax" and words > SOFTMAX_LIMIT:
        raise RobustgramError(
            f"The exact softmax is limited to {SOFTMAX_LIMIT:,} words, since each prediction "
            f"scores them all, and {corpus.name} has {words:,}. Choose --loss negative or "
            f"--loss hierarchical, or --min-count {corpus.counts[SOFTMAX_LIMIT] + 1}."
        )
    batches = options.threads * (1024 + 2 * options.dim) if options.loss == "softmax" else 0
    require_memory(4 * words * (4 * (options.dim + 15) + batches), corpus, options)


def fit(corpus: Corpus, options: Options, progress: Progress) -> Fit:
    require_pairs(corpus)
    _check_size(corpus, options)
    words, tokens, dim = len(corpus.keys), len(corpus.ids), options.dim
    grain = _grain(corpus, options)
    copied = options.loss == "hierarchical" and options.threads > 1
    hot = min(grain.chunk // _HOT_VISITS, words - 1) if copied else 0
    inputs, outputs = Matrix.zeros(words, dim), Matrix.zeros(words + hot * options.threads, dim)
    inputs.fill(np.random.default_rng([options.seed, 0]), 1 / dim)
    parameters = Parameters(inputs, outputs, np.zeros(words, np.float32))
    untrained = (1 + options.negative) * math.log(2) if options.negative else math.log(words)

    # The chunks run side by side, so each of the softmax's matrix products takes one thread.
    with Team(options.threads) as team, threadpool_limits(1 if options.loss == "softmax" else None):
        task = team.run(lambda: make_task(corpus, options))
        backend: Backend = (
            Cuda(parameters, task, corpus, options.epochs)
            if options.device == "cuda"
            else Threads(parameters, task, grain, team)
        )
        pieces = cut_lines(corpus.lines, backend.grain.piece)
        nothing = Job(Chunk(pieces[:0], 0, 0), 0.0, 0.0, 0, 0)  # compiles before the clock starts
        list(backend.train([nothing]))

        def epoch(number: int) -> Iterator[Outcome]:
            return backend.train(_jobs(pieces, backend.grain, options, number))

        losses = descend(epoch, tokens, "words", options, progress, untrained)
        backend.fetch()

    if all(loss is None for loss in losses):
        raise RobustgramError(
            f"There are no pairs to learn from: subsampling left none of those in {corpus.name} "
            f"({counted(tokens, 'token')}). Turn it off with --sample 0."
        )
    tensors: dict[str, Any] = {"inputs": inputs.unpad(), "outputs": outputs.unpad()[:words]}
    if options.loss == "euclidean":
        tensors["output_biases"] = parameters.biases
    if isinstance(task.against, Tree):
        tensors["tree"] = task.against.parents
    return Fit(tensors, losses)
