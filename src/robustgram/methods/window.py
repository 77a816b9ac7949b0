"""Robust Gram, skip-gram and CBOW: one trainer, by stochastic gradient descent on

    Σ_predictions loss(h, t)  +  Σ_v n_v^p · (λ1 (‖x_v‖² + ‖y_v‖²) + λ2 ‖x_v − y_v‖²)

where x_v and y_v are the input and the output vector of the word v, and n_v is its expected count
after subsampling. t is the predicted word, and h is a context word's x or the window's mean x. λ1
is --shrink, λ2 is --tie, and p is --penalty-power. Skip-gram and CBOW have λ1 = λ2 = 0.
`penalties` has the further terms.

This file sets a run up. The steps themselves are taken by a back end, which is handed the text in
chunks. On the processor, threads either race, changing the same vectors without locks, or keep in
lockstep, which gives the same vectors on any number of threads.
"""

import math
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

import numpy as np

from ..backends import cluster
from ..backends.cuda import Cuda
from ..backends.lockstep import Lockstep
from ..backends.rounds import Rounds, Worker
from ..backends.task import Backend, Matrix, Noise, Parameters, Task
from ..backends.threads import on_threads
from ..corpus.chunks import WorkSizes
from ..corpus.encoded import Corpus
from ..corpus.huffman import Tree, huffman
from ..corpus.trainable import require_pairs
from ..corpus.word_choice import keep_chances
from ..kernels.sampling import CERTAIN, fill_alias_table
from ..kernels.tile import GROUP
from ..options import SOFTMAX_LIMIT, Options
from ..runtime import memory
from ..runtime.arrays import Doubles, Floats, Longs
from ..runtime.blas import one_blas_thread
from ..runtime.errors import RobustgramError, counted
from ..runtime.parallel import Team, result_of
from ..runtime.progress import Progress
from .descent import Descent, DivergenceError, descend
from .fit import Fit, Guidance, InitialVectors, Tensors, require_memory
from .paces import has_paces, paces
from .penalties import Penalties
from .schedule import Schedule
from .spectral_start import add_spectral_start
from .spelling import Spelling

# Tokens from which windows are trained in groups. That takes a quarter less time, but makes each
# step noisier, so that on a small corpus two seeds agree on fewer neighbours.
GROUPING_TOKENS = 4_000_000

# Racing threads keep their own copies of the most frequent rows, the hot rows. With more of them,
# sixteen threads would each miss so many of the others' changes that CBOW loses two points.
_MOST_HOT_ROWS = 2048  # over all threads
# Robust Gram thins out the frequent words far more after a spectral start, so fewer rows are hot.
_MOST_PACED_HOT_ROWS = 512
_TOKENS_PER_HOT_ROW = 16  # the fewest tokens of a chunk for each hot row

_FEWEST_CHUNKS = 64  # in an epoch, unless that would make them tiny
_PIECE_TOKENS = 1000  # a long line is shuffled in pieces of this length
_MOST_SOFTMAX_WINDOWS = 512  # in one step of the exact softmax
_MOST_SOFTMAX_PRODUCTS = 2**31  # windows × words × dimensions, in one such step
_MOST_CHUNK_NEGATIVES = 2**20  # tokens × --negative, in one chunk


def fit(corpus: Corpus, options: Options, progress: Progress, guidance: Guidance) -> Fit:
    """Train Robust Gram, skip-gram or CBOW."""
    require_pairs(corpus)
    _check_size(corpus, options)
    work_sizes = _work_sizes(corpus, options)
    parameters, penalties = _starting_point(corpus, work_sizes, options, progress, guidance)
    changing_arrays = _changing_arrays(parameters, penalties.spelling)
    resumed = guidance.restore(changing_arrays)  # fills them from a checkpoint, if there is one

    with Team(options.threads) as team, ExitStack() as resources:
        if options.loss == "softmax":
            # Blocks of rows run side by side, so each product takes one thread.
            resources.enter_context(one_blas_thread())
        task = team.run(lambda: make_task(corpus, options))  # on a thread, so that Ctrl-C works
        backend = _start_backend(corpus, options, parameters, task, work_sizes, team, resources)
        rate = backend.rate(options.lr) if isinstance(backend, Rounds) else options.lr
        sweeps = penalties.sweeps(backend, resumed)
        schedule = Schedule(corpus, replace(options, lr=rate), backend, sweeps)
        schedule.compile()
        memory.give_back()  # return to the system what setting up has freed

        def learnt_tensors(final: bool) -> Tensors:
            backend.fetch()
            return _learnt_tensors(parameters, task, penalties.spelling, final, team)

        def checkpoint_tensors() -> Tensors:
            backend.fetch()
            return changing_arrays

        descent = Descent(
            train_epoch=schedule.train_epoch,
            work_per_epoch=len(corpus.ids),
            work_unit="words",
            untrained_loss=_untrained_loss(len(corpus.keys), options),
            copy_tensors=partial(learnt_tensors, final=False),
            final_tensors=partial(learnt_tensors, final=True),
            checkpoint_tensors=checkpoint_tensors,
        )
        result = descend(descent, options, progress, guidance)
    if isinstance(backend, Rounds):
        progress.say(backend.summary())
    _check_learning(result, corpus, options)
    return result


def make_task(corpus: Corpus, options: Options) -> Task:
    """Gather what a back end needs to know of the text, the loss and the penalties."""
    chances_to_stay = keep_chances(corpus.counts, options.sample)
    counts = np.maximum(corpus.counts, 1)
    expected_counts = counts * chances_to_stay  # n_v
    expected_node_visits = np.zeros(0)  # the n_v of a tree's inner nodes
    against: Noise | Tree | None = None  # None is for the exact softmax
    if options.loss == "hierarchical":
        against = Tree.of(huffman(counts))
        expected_node_visits = against.visits(expected_counts)
    elif options.negative:
        against = _noise(counts, options)
    in_groups = (
        options.loss == "negative" and options.device == "cpu" and counts.sum() >= GROUPING_TOKENS
    )
    return Task(
        ids=corpus.ids,
        keep_chances=np.ceil(chances_to_stay * CERTAIN).astype(np.int64),
        window=options.window,
        group=GROUP if in_groups else 1,
        average=options.method == "cbow",
        against=against,
        euclidean=options.loss == "euclidean",
        shrink=options.shrink,
        tie=options.tie,
        penalty_shares=_penalty_shares(expected_counts, options),
        node_penalty_shares=_penalty_shares(expected_node_visits, options),
        weighted=options.penalty_power > 0,
        first_rate=options.lr,
        paces=paces(corpus, options),
    )


def _noise(counts: Longs, options: Options) -> Noise:
    """Negatives that are drawn in proportion to `counts` (n_words,) to the power --ns-exponent."""
    weights = counts.astype(np.float64) ** options.ns_exponent
    alias_table = np.empty_like(counts)
    fill_alias_table(weights / weights.mean(), alias_table)
    return Noise(options.negative, alias_table)


def _penalty_shares(expected_counts: Doubles, options: Options) -> Floats:
    """The part (n,) of its penalty that each word or node carries each time that it occurs.

    `expected_counts` (n,) are the n_v. A penalty of weight n_v^p is spread over n_v occurrences.
    """
    return (expected_counts ** (options.penalty_power - 1)).astype(np.float32)


def _untrained_loss(n_words: int, options: Options) -> float:
    """The loss of one prediction when every score is zero."""
    if options.negative:
        return (1 + options.negative) * math.log(2)
    return math.log(n_words)


def _work_sizes(corpus: Corpus, options: Options) -> WorkSizes:
    """The sizes in tokens of the pieces that are shuffled, and of the chunks that make a job."""
    even_share = len(corpus.ids) // _FEWEST_CHUNKS
    if options.loss == "softmax":  # a chunk is one step, which cannot be interrupted
        products_per_window = len(corpus.keys) * options.dim
        affordable = _MOST_SOFTMAX_PRODUCTS // products_per_window
        chunk_tokens = max(1, min(_MOST_SOFTMAX_WINDOWS, even_share, affordable))
        return WorkSizes(piece=16, chunk=chunk_tokens)
    # Long chunks leave the interpreter less to do. But under the hierarchical softmax the paths of
    # a long chunk would take too much room, and on Ray each thread of a worker needs some chunks.
    longest = 2**17 if options.negative and not options.on_ray else 2**15
    affordable = _MOST_CHUNK_NEGATIVES // max(options.negative, 1)
    chunk_tokens = min(longest, affordable, max(even_share, _PIECE_TOKENS))
    return WorkSizes(piece=min(chunk_tokens, _PIECE_TOKENS), chunk=chunk_tokens)


def _check_size(corpus: Corpus, options: Options) -> None:
    """Refuse a vocabulary that is too large for the loss, or for the memory."""
    n_words = len(corpus.keys)
    if options.loss == "softmax" and n_words > SOFTMAX_LIMIT:
        raise RobustgramError(
            f"The exact softmax is limited to {SOFTMAX_LIMIT:,} words, since each prediction "
            f"scores them all, and {corpus.name} has {n_words:,}. Choose --loss negative or "
            f"--loss hierarchical, or --min-count {corpus.counts[SOFTMAX_LIMIT] + 1}."
        )
    n_matrices = 8 if options.spelling else 4  # there are about twice as many n-grams as words
    floats_per_word = n_matrices * (options.dim + 15)  # a row is padded by up to 15
    if options.loss == "softmax":  # for the scores and the gradients of one step
        floats_per_word += 1024 + 2 * options.dim
    require_memory(4 * n_words * floats_per_word, corpus, options)


def _starting_point(
    corpus: Corpus, work_sizes: WorkSizes, options: Options, progress: Progress, guidance: Guidance
) -> tuple[Parameters, Penalties]:
    """The vectors that training starts from, unless it is resumed, and the penalties."""
    parameters = _initial_parameters(corpus, work_sizes, options, guidance.start)
    make_penalties = partial(Penalties, corpus, options, guidance, parameters)
    if options.start != "spectral" or guidance.resumed_state:
        return parameters, make_penalties()
    with Team(1) as side_thread:  # it uses the moments in which the start needs only one core
        penalties_to_come = side_thread.start(make_penalties)
        x = parameters.inputs.rows
        y = parameters.outputs.rows
        add_spectral_start(x, y, corpus, options, progress)
        return parameters, result_of(penalties_to_come)


def _initial_parameters(
    corpus: Corpus, work_sizes: WorkSizes, options: Options, start: InitialVectors | None
) -> Parameters:
    """Small random x, and zero y and biases, except for the words that `start` has vectors for."""
    n_words = len(corpus.keys)
    n_spare_rows = _count_spare_rows(corpus, work_sizes, options)
    inputs = Matrix.zeros(n_words, options.dim, n_spare_rows)
    outputs = Matrix.zeros(n_words, options.dim, n_spare_rows)
    inputs.fill(np.random.default_rng([options.seed, 0]), limit=1 / options.dim)
    biases = np.zeros(n_words, np.float32)
    if start:
        arrays = {"inputs": inputs.rows, "outputs": outputs.rows, "output_biases": biases}
        for name, earlier_values in start.tensors.items():
            arrays[name][start.word_ids] = earlier_values
    return Parameters(inputs, outputs, biases)


def _count_spare_rows(corpus: Corpus, work_sizes: WorkSizes, options: Options) -> int:
    """How many spare rows a matrix needs for all the threads' copies of its most frequent rows."""
    on_local_threads = options.device == "cpu" and not options.on_ray and options.threads > 1
    threads_race = on_local_threads and not options.in_lockstep(len(corpus.ids))
    if not threads_race or options.loss not in ("negative", "hierarchical"):
        return 0
    most_hot_rows = _MOST_PACED_HOT_ROWS if has_paces(options) else _MOST_HOT_ROWS
    most_in_all = min(most_hot_rows, work_sizes.chunk // _TOKENS_PER_HOT_ROW)
    rows_per_thread = min(most_in_all // options.threads, len(corpus.keys))
    return options.threads * rows_per_thread


def _start_backend(
    corpus: Corpus,
    options: Options,
    parameters: Parameters,
    task: Task,
    work_sizes: WorkSizes,
    team: Team,
    resources: ExitStack,
) -> Backend:
    """The back end that the options ask for. Ray's workers stay until `resources` is closed."""
    if options.on_ray:
        task_without_text = replace(task, ids=task.ids[:0])
        make_worker = partial(Worker, task_without_text, options.dim, work_sizes)
        workers = resources.enter_context(cluster.start_crew(options, make_worker))
        return Rounds(parameters, task, options.epochs, team, workers)
    if options.device == "cuda":
        return Cuda(parameters, task, corpus, options.epochs)
    # The exact softmax has no `against`, and gives the same vectors on any threads by itself.
    if options.in_lockstep(len(corpus.ids)) and task.against:
        return Lockstep(parameters, task, work_sizes, team)
    return on_threads(parameters, task, work_sizes, team)


def _changing_arrays(parameters: Parameters, spelling: Spelling | None) -> Tensors:
    """Every array that training changes, flat and not copied, under its name in a checkpoint."""
    arrays = {
        "inputs": parameters.inputs.flat,
        "biases": parameters.biases,
        "outputs": parameters.outputs.flat,
    }
    if spelling:
        arrays["ngrams"] = spelling.vectors.flat
    return arrays


def _learnt_tensors(
    parameters: Parameters, task: Task, spelling: Spelling | None, final: bool, team: Team
) -> Tensors:
    """The arrays that a model stores: x and y (n_words, dim), and what the loss and spelling add.

    With `final`, each matrix loses its padding in place and is not copied, so training cannot go
    on. With `spelling`, the x that are returned have taken its final step, whether `final` or not.
    """

    def rows_of(matrix: Matrix) -> Floats:
        return matrix.unpad() if final else matrix.copy()

    tensors: Tensors = {
        "inputs": rows_of(parameters.inputs),
        "outputs": rows_of(parameters.outputs),
    }
    if task.euclidean:
        tensors["output_biases"] = parameters.biases.copy()
    if isinstance(task.against, Tree):
        tensors["tree"] = task.against.parents
    if spelling:
        tensors["ngram_codes"] = spelling.codes
        tensors["ngram_vectors"] = rows_of(spelling.vectors)
        spelling.final_step(tensors["inputs"], tensors["outputs"], tensors["ngram_vectors"], team)
    return tensors


def _check_learning(result: Fit, corpus: Corpus, options: Options) -> None:
    """Refuse a run that made no prediction, or whose penalties left nothing of the vectors."""
    if all(loss is None for loss in result.losses):
        raise RobustgramError(
            f"There are no pairs of words to learn from in {corpus.name} "
            f"({counted(len(corpus.ids), 'token')}). Subsampling, which skips some uses of "
            "frequent words, left no two words near each other. Turn it off with --sample 0."
        )
    x = result.tensors["inputs"]
    if max(x.max(), -x.min()) < 1e-9:
        penalty = "sparsity" if options.sparsity else "shrink"
        raise DivergenceError(
            "Training diverged: the penalty shrank every vector to zero. "
            f"Lower --{penalty} from {getattr(options, penalty):g}, or --lr from {options.lr:g}."
        )
