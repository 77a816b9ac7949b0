"""Robust Gram, skip-gram and CBOW: one trainer, by stochastic gradient descent on

    Σ_predictions loss(h, t)  +  Σ_v n_v^p · (λ1 (‖x_v‖² + ‖y_v‖²) + λ2 ‖x_v − y_v‖²)

where h is a context word's x, or the window's mean. Skip-gram and CBOW have λ1 = λ2 = 0.
`penalties` has the further terms.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from ..backends import cluster
from ..backends.cuda import Cuda
from ..backends.lockstep import Lockstep
from ..backends.rounds import Rounds, Worker
from ..backends.task import Backend, Matrix, Noise, Parameters, Task
from ..backends.threads import on_threads
from ..corpus.chunks import Grain
from ..corpus.encoded import Corpus, keep_chances, require_pairs
from ..corpus.huffman import Tree, huffman
from ..kernels.sampling import CERTAIN, fill_alias_table
from ..kernels.tile import GROUP
from ..options import SOFTMAX_LIMIT, Options
from ..runtime import memory
from ..runtime.arrays import Doubles, Floats
from ..runtime.errors import RobustgramError, counted
from ..runtime.parallel import Team
from ..runtime.progress import Progress
from .fit import Descent, DivergenceError, Fit, Guidance, InitialVectors, descend, require_memory
from .penalties import Penalties
from .schedule import Schedule

# Tokens from which windows are trained in groups. That takes a quarter less time, but makes each
# step noisier, so that on a small corpus two seeds agree on fewer neighbours.
GROUPED = 4_000_000
# Rows that the threads have copies of, in all, and the fewest tokens of a chunk for each. With more
# rows, sixteen threads would each miss so many of the others' changes that CBOW loses two points.
_HOT, _HOT_TOKENS = 2048, 16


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
    grouped = options.loss == "negative" and options.device == "cpu" and counts.sum() >= GROUPED
    return Task(
        ids=corpus.ids,
        keep=np.ceil(keep * CERTAIN).astype(np.int64),
        window=options.window,
        group=GROUP if grouped else 1,
        average=options.method == "cbow",
        against=against,
        euclidean=options.loss == "euclidean",
        shrink=options.shrink,
        tie=options.tie,
        shares=shares(counts * keep),
        node_shares=shares(visits),
        weighted=options.penalty_power > 0,
        first_rate=options.lr,
    )


def _grain(corpus: Corpus, options: Options) -> Grain:
    tokens = len(corpus.ids)
    if options.loss == "softmax":  # a chunk is one step, which cannot be interrupted
        return Grain(16, max(1, min(512, tokens // 64, 2**31 // (len(corpus.keys) * options.dim))))
    # Long chunks leave the interpreter less to do. A tree's paths would take too much room, and
    # a worker's shard must still be shared among its threads.
    most = 2**17 if options.negative and not options.on_ray else 2**15
    size = min(most, 2**20 // max(options.negative, 1), max(tokens // 64, 1000))
    return Grain(min(size, 1000), size)


def _check_size(corpus: Corpus, options: Options) -> None:
    words = len(corpus.keys)
    if options.loss == "softmax" and words > SOFTMAX_LIMIT:
        raise RobustgramError(
            f"The exact softmax is limited to {SOFTMAX_LIMIT:,} words, since each prediction "
            f"scores them all, and {corpus.name} has {words:,}. Choose --loss negative or "
            f"--loss hierarchical, or --min-count {corpus.counts[SOFTMAX_LIMIT] + 1}."
        )
    batches = 1024 + 2 * options.dim if options.loss == "softmax" else 0
    matrices = 8 if options.spelling else 4  # there are about twice as many n-grams as words
    require_memory(4 * words * (matrices * (options.dim + 15) + batches), corpus, options)


def _parameters(
    words: int, grain: Grain, options: Options, start: InitialVectors | None, racing: bool
) -> Parameters:
    copied = options.loss in ("negative", "hierarchical") and options.threads > 1 and racing
    hot = min(min(_HOT, grain.chunk // _HOT_TOKENS) // options.threads, words)
    spare = options.threads * hot * copied
    inputs, outputs = (Matrix.zeros(words, options.dim, spare) for _ in range(2))
    inputs.fill(np.random.default_rng([options.seed, 0]), 1 / options.dim)
    biases = np.zeros(words, np.float32)
    if start:
        places = {"inputs": inputs.rows, "outputs": outputs.rows, "output_biases": biases}
        for name, earlier in start.tensors.items():
            places[name][start.rows] = earlier
    return Parameters(inputs, outputs, biases)


def _check_learning(fit: Fit, corpus: Corpus, options: Options) -> None:
    if all(loss is None for loss in fit.losses):
        raise RobustgramError(
            f"There are no pairs to learn from: subsampling left none of those in {corpus.name} "
            f"({counted(len(corpus.ids), 'token')}). Turn it off with --sample 0."
        )
    if max(fit.tensors["inputs"].max(), -fit.tensors["inputs"].min()) < 1e-9:
        name = "sparsity" if options.sparsity else "shrink"
        raise DivergenceError(
            "Training diverged: the penalty shrank every vector to zero. "
            f"Lower --{name} from {getattr(options, name):g}, or --lr from {options.lr:g}."
        )


def fit(corpus: Corpus, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    require_pairs(corpus)
    _check_size(corpus, options)
    words, grain = len(corpus.keys), _grain(corpus, options)
    lockstep = options.in_lockstep(len(corpus.ids))
    racing = not (lockstep or options.on_ray) and options.device == "cpu"
    parameters = _parameters(words, grain, options, guidance.start, racing)
    untrained = (1 + options.negative) * math.log(2) if options.negative else math.log(words)

    penalties = Penalties(corpus, options, guidance, parameters)
    state = {"inputs": parameters.inputs.flat, "biases": parameters.biases}
    state["outputs"] = parameters.outputs.flat
    if penalties.spelling:
        state["ngrams"] = penalties.spelling.vectors.flat
    resumed = guidance.restore(state)

    def fetched_state() -> dict[str, NDArray[Any]]:
        backend.fetch()
        return state

    def tensors(final: bool) -> dict[str, NDArray[Any]]:
        backend.fetch()
        rows: Callable[[Matrix], Floats] = Matrix.unpad if final else Matrix.copy
        learnt: dict[str, NDArray[Any]] = {
            "inputs": rows(parameters.inputs),
            "outputs": rows(parameters.outputs),
        }
        if options.loss == "euclidean":
            learnt["output_biases"] = parameters.biases.copy()
        if isinstance(task.against, Tree):
            learnt["tree"] = task.against.parents
        if spelling := penalties.spelling:
            learnt |= {"ngram_codes": spelling.codes, "ngram_vectors": rows(spelling.vectors)}
            spelling.final_step(learnt["inputs"], learnt["outputs"], learnt["ngram_vectors"])
        return learnt

    with Team(options.threads) as team, ExitStack() as stack:
        if (
            options.loss == "softmax"
        ):  # row blocks run side by side, so each product takes one thread
            stack.enter_context(threadpool_limits(1))
        task = team.run(lambda: make_task(corpus, options))
        backend: Backend
        rate = options.lr
        if options.on_ray:
            worker = partial(Worker, replace(task, ids=task.ids[:0]), options.dim, grain)
            crew = stack.enter_context(cluster.hired(options, worker))
            backend = Rounds(parameters, task, options.epochs, team, crew)
            rate = backend.rate(rate)
        elif options.device == "cuda":
            backend = Cuda(parameters, task, corpus, options.epochs)
        elif lockstep and task.against:
            backend = Lockstep(parameters, task, grain, team)
        else:
            backend = on_threads(parameters, task, grain, team)
        schedule = Schedule(
            corpus, replace(options, lr=rate), backend, penalties.sweeps(backend, resumed)
        )
        schedule.compile()
        memory.give_back()
        work = schedule.epoch, len(corpus.ids), "words"
        fit = descend(
            Descent(*work, untrained, tensors, fetched_state), options, progress, guidance
        )
    if isinstance(backend, Rounds):
        progress.say(backend.summary())
    _check_learning(fit, corpus, options)
    return fit
