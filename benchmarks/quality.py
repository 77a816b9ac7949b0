"""The defaults beside other programs (the peers), and what each further penalty gives."""

import lzma
import sys
from statistics import mean, median

import numpy as np
from harness import (
    TESTS,
    format_range,
    load_peer_vectors,
    print_heading,
    print_row,
    run_timed,
    tokenize,
)

import robustgram
from robustgram.evaluation.evaluate import score
from robustgram.runtime.arrays import unit
from robustgram.text.word_pairs import read_judgements

# The token offsets at which three slices of Wikipedia start. No default was chosen on these alone.
SLICE_STARTS = 8 * 10**6, 11 * 10**6, 13_500_000

_TUNED_FASTTEXT = 20, 10  # its epochs and its window
# The arguments of both scripts are the corpus, the output, and the number of threads. FastText's
# also reads the epochs and the window, which follow.
FASTTEXT_SCRIPT = """
import sys, fasttext, numpy
threads, epochs, window = map(int, sys.argv[3:])
model = fasttext.train_unsupervised(sys.argv[1], epoch=epochs, ws=window, thread=threads, verbose=0)
with open(sys.argv[2], "wb") as file:
    file.write(b"%d %d\\n" % (len(model.words), model.get_dimension()))
    file.writelines(word.encode() + b" " + model[word].tobytes() for word in model.words)
"""
_GENSIM_SCRIPT = """
import sys
from gensim.models import Word2Vec
model = Word2Vec(corpus_file=sys.argv[1], workers=int(sys.argv[3]))
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
_N_NEIGHBOURS = 10
FEWEST_USES = 20  # of a word whose neighbours are compared
LANGUAGES = {"italian": "italian-novels.txt.xz", "russian": "russian-plays.txt.xz"}


def _run_peer(bench, script, corpus):
    """The seconds that a peer's script takes, and its vectors.

    A peer has the same least count as we do, so it has our vocabulary and is scored on our pairs.
    """
    output = bench.work / "peer.bin"
    run = run_timed(sys.executable, "-c", script, corpus, output, bench.threads, *_TUNED_FASTTEXT)
    return run.seconds, load_peer_vectors(output, binary=True)


def _neighbour_ids(vectors, n_frequent):
    """The ids (n_frequent, 10) of the nearest neighbours of the first `vectors` (n_words, dim)."""
    unit_vectors = unit(vectors)
    blocks = []
    for word_ids in np.array_split(np.arange(n_frequent), n_frequent // 1000 + 1):
        cosines = unit_vectors[word_ids] @ unit_vectors.T
        cosines[np.arange(len(word_ids)), word_ids] = -np.inf  # a word is not its own neighbour
        blocks.append(np.argpartition(-cosines, _N_NEIGHBOURS, axis=1)[:, :_N_NEIGHBOURS].copy())
    return np.vstack(blocks)


def shared_neighbours(first_vectors, second_vectors, n_frequent):
    """The share of their ten nearest neighbours that the first words have in both sets."""
    first_ids = _neighbour_ids(first_vectors, n_frequent)
    second_ids = _neighbour_ids(second_vectors, n_frequent)
    # (n_frequent, 10, 10): each neighbour in the first set against each in the second
    is_same = first_ids[:, :, None] == second_ids[:, None, :]
    return is_same.any(axis=2).mean()


def agreement(first, second):
    """The share of the ten nearest neighbours that two models of one vocabulary have in common."""
    n_frequent = np.count_nonzero(first._contents.counts >= FEWEST_USES)
    return shared_neighbours(first.vectors, second.vectors, n_frequent)


def _train_judge(bench):
    """A model of text that no slice overlaps, which knows nothing of spelling.

    Its options are all given, so that it does not move with the defaults.
    """
    return robustgram.train(
        bench.tokens(7 * 10**6),
        dim=96,
        window=5,
        epochs=5,
        shrink=0.5,
        tie=0.1,
        sample=5e-5,
        lr=0.05,
        whiten=0,
        spelling=0,
        start="random",
        threads=bench.threads,
    )


def _share_of_false_friends(model, judge):
    """The share of neighbours that look like their word, but which the `judge` model finds far.

    A neighbour looks like a word if the two share four letters in a row.
    """
    shared_words = [word for word in model if word in judge]
    is_false_friend = []
    for word in shared_words[::5]:
        four_grams = {word[start : start + 4] for start in range(len(word) - 3)}
        for neighbour, _ in model.most_similar(word):
            if neighbour in judge:
                looks_alike = any(four_gram in neighbour for four_gram in four_grams)
                is_false_friend.append(looks_alike and judge.similarity(word, neighbour) < 0.2)
    return mean(is_false_friend)


def _join_scores(scores):
    return ", ".join(f"{value:.1f}" for value in scores)


def neighbours(bench):
    """How often neighbours merely look alike, and how far two seeds agree on the neighbours."""
    print_heading("Neighbours on 1M words", "From word", "Scores", "False friends", "Agreement")
    judge = _train_judge(bench)
    for start in SLICE_STARTS:
        corpus = bench.tokens(10**6, start)
        models = [robustgram.train(corpus, seed=seed, threads=bench.threads) for seed in (1, 2)]
        scores = _join_scores(bench.score(model) for model in models)
        false_friends = mean(_share_of_false_friends(model, judge) for model in models)
        print_row(f"{start:,}", scores, f"{false_friends:.1%}", f"{agreement(*models):.0%}")


def language_tokens(bench, language):
    """The path of a language's text as tokens."""
    packed_text = (bench.data / "languages" / LANGUAGES[language]).read_bytes()
    lines = lzma.decompress(packed_text).decode().split("\n")
    path = bench.work / f"{language}.txt"
    path.write_text("\n".join(" ".join(tokenize(line)) for line in lines), "utf-8")
    return path


def language_score(bench, language, vectors):
    """The mean of Spearman × 100 on a language's two test sets."""
    scores = []
    for test_name in ("simlex", "wordsim353"):
        test = read_judgements(bench.data / "languages" / f"{test_name}-{language}.txt")
        scores.append(score(vectors, test.lowered()).score)
    return 100 * mean(scores)


def languages(bench, peers=True):
    print_heading("The defaults in other languages", "Text", "Scores", "Mean", "Tuned fastText")
    for language in LANGUAGES:
        corpus = language_tokens(bench, language)
        scores = []
        for seed in range(1, bench.repeats + 1):
            model = robustgram.train(corpus, seed=seed, threads=bench.threads)
            scores.append(language_score(bench, language, model))
        fasttext_score = ""
        if peers:
            _, fasttext_vectors = _run_peer(bench, FASTTEXT_SCRIPT, corpus)
            fasttext_score = language_score(bench, language, fasttext_vectors)
        print_row(language, _join_scores(scores), mean(scores), fasttext_score)


def _skip_gram_like(model, corpus):
    """Our skip-gram, trained with the options that were chosen for a Robust Gram `model`."""
    names = "dim", "window", "epochs", "sample", "lr", "start"
    options = {name: model.options[name] for name in names}
    return robustgram.train(corpus, method="sg", **options)


def small(bench):
    """The defaults on each slice of a million words, beside fastText and gensim."""
    columns = "fastText s", "Score", "gensim s", "Score", "robustgram s", "Score", "Range"
    print_heading("The defaults on 1M words", "From word", *columns, "Agreement", "Our skip-gram")
    n_seeds = max(bench.repeats, 2)  # the agreement needs two
    for start in SLICE_STARTS:
        corpus = bench.tokens(10**6, start)
        times = []
        models = []
        peer_cells = []
        for seed in range(1, n_seeds + 1):
            times.append(bench.train(corpus, f"--seed {seed}").seconds)
            models.append(robustgram.load(bench.model))
            if seed == 1:  # the peers run between our runs, in case the machine's speed changes
                for script in (FASTTEXT_SCRIPT, _GENSIM_SCRIPT):
                    seconds, vectors = _run_peer(bench, script, corpus)
                    peer_cells += [seconds, bench.score(vectors)]
        scores = [bench.score(model) for model in models]
        print_row(
            f"{start:,}",
            *peer_cells,
            median(times),
            mean(scores),
            format_range(scores),
            f"{agreement(models[0], models[1]):.0%}",
            bench.score(_skip_gram_like(models[0], corpus)),
        )


def large(bench):
    """The defaults on all of the text, before and after a run of gensim."""
    print_heading("The defaults on 15M words", "Program", "Seconds", "Peak MB", "Score")
    for seed in (1, 2):
        run = bench.train(bench.tokens(), f"--seed {seed}")
        print_row(f"robustgram, seed {seed}", run.seconds, round(run.megabytes), bench.score())
        if seed == 1:
            seconds, vectors = _run_peer(bench, _GENSIM_SCRIPT, bench.tokens())
            print_row("gensim's default CBOW", seconds, "", bench.score(vectors))


def extensions(bench):
    """What --sparsity, --synonyms, `update` and --init do to the score of the defaults."""
    corpus = bench.tokens(10**6)
    model = robustgram.train(corpus)
    _check_sparsity(bench, corpus, model)
    _check_synonyms(bench, corpus, model)
    _check_going_on(bench, model)


def _check_sparsity(bench, corpus, dense_model):
    print_heading("Sparsity on 1M words", "--sparsity", "Zeros", "Score")
    for strength in (0, 0.3, 0.6):
        model = robustgram.train(corpus, sparsity=strength) if strength else dense_model
        print_row(str(strength), f"{(model.vectors == 0).mean():.0%}", bench.score(model))


def _choose_synonyms(tests, model):
    """Every other pair of each test's closest fifth, as a set of two words that the model has."""
    synonyms = set()
    for test in tests:
        threshold = np.quantile(test.scores, 0.8)
        scored_pairs = zip(test.rows, test.scores, strict=True)
        close_pairs = [pair for pair, judgement in scored_pairs if judgement >= threshold]
        for first, second in close_pairs[::2]:
            if first != second and first in model and second in model:
                synonyms.add(frozenset([first, second]))
    return synonyms


def _remove_pairs(test, pairs):
    """Delete from the test each line whose set of words is among `pairs`."""
    for line in reversed(range(len(test.rows))):
        if frozenset(test.rows[line]) in pairs:
            del test.rows[line]
            del test.scores[line]


def _check_synonyms(bench, corpus, plain_model):
    """Train with a list of synonyms from MEN and RW, and score only the pairs that it lacks."""
    tests = bench.read_tests()
    _, men, rare_words, _ = tests
    synonyms = _choose_synonyms([men, rare_words], plain_model)
    path = bench.work / "synonyms.txt"
    path.write_text("\n".join(" ".join(pair) for pair in synonyms), encoding="utf-8")
    for test in tests:
        _remove_pairs(test, synonyms)

    print_heading(f"{len(synonyms)} synonyms, on pairs not listed", "List", *TESTS, "Score")
    options = {
        name: value
        for name, value in plain_model.options.items()
        if name not in ("center", "synonyms")
    }
    guided_model = robustgram.train(corpus, **options, synonyms=path)
    for has_list, model in (("no", plain_model), ("yes", guided_model)):
        scores = [100 * score(model, test).score for test in tests]
        print_row(has_list, *scores, mean(scores))


def _check_going_on(bench, first_model):
    """Go on from the model of the first million words, by `update` and by --init."""
    second_million = bench.tokens(10**6, start=10**6)
    small_corpus = bench.tokens(250_000, start=5 * 10**6)
    print_heading("Going on, scored on the first model's words", "Model", "Score")

    def print_score(name, model, on_words_of):
        print_row(name, bench.score(model, among=on_words_of.key_to_index))

    print_score("the first million", first_model, on_words_of=first_model)
    updated_model = robustgram.update(first_model, second_million)
    print_score("updated with the second", updated_model, on_words_of=first_model)
    joint_model = robustgram.train(bench.tokens(2 * 10**6))
    print_score("both at once", joint_model, on_words_of=first_model)

    small_model = robustgram.train(small_corpus)
    print_score("another 250,000", small_model, on_words_of=small_model)
    warm_model = robustgram.train(small_corpus, init=first_model)
    print_score("those, with --init from the first million", warm_model, on_words_of=small_model)
