"""What --lemmas does to the scores of Italian and Russian vectors."""

from statistics import mean

from harness import format_range, print_heading, print_row, silence_warnings

import robustgram
from robustgram.evaluation.evaluate import score
from robustgram.text.word_pairs import read_judgements

# Each language with its code and its text
_LANGUAGES = {
    "italian": ("it", "italian-novels.txt.xz"),
    "russian": ("ru", "russian-plays.txt.xz"),
}
_TESTS = "simlex", "wordsim353"


def _train_pairs(bench, code, file_name):
    """For each seed, a model of the text as it was written, and a model of its lemmas."""
    corpus = bench.data / "languages" / file_name
    pairs = []
    for seed in range(1, bench.repeats + 1):
        options = {"seed": seed, "threads": bench.threads, "progress": False}
        plain_model = robustgram.train(corpus, **options)
        lemma_model = robustgram.train(corpus, lemmas=code, **options)
        pairs.append((plain_model, lemma_model))
    return pairs


def _print_test(language, test, model_pairs):
    """Print a row for one test. Both models are scored on just the pairs that both cover."""
    results = [
        score(lemma_model, test, against=plain_model, resamples=1000)
        for plain_model, lemma_model in model_pairs
    ]
    gains = [100 * result.difference for result in results]
    low = 100 * mean(result.difference_low for result in results)
    high = 100 * mean(result.difference_high for result in results)
    plain_model, lemma_model = model_pairs[0]  # every seed gives the same vocabulary
    print_row(
        language,
        test.path.name,
        results[0].total,
        score(plain_model, test).covered,
        score(lemma_model, test).covered,
        results[0].covered,
        100 * mean(result.against for result in results),
        100 * mean(result.score for result in results),
        mean(gains),
        format_range(gains),
        format_range([low, high]),
    )


def lemmas(bench):
    """Spearman × 100 without and with --lemmas, as the mean over the seeds."""
    silence_warnings()
    coverage = "Pairs", "Covered without", "With", "By both"
    scores = "Score without", "With", "Gain", "Range over seeds", "95% interval over pairs"
    print_heading("Lemmas", "Language", "Test", *coverage, *scores)
    for language, (code, file_name) in _LANGUAGES.items():
        model_pairs = _train_pairs(bench, code, file_name)
        for test_name in _TESTS:
            test = read_judgements(bench.data / "languages" / f"{test_name}-{language}.txt")
            _print_test(language, test.lowered(), model_pairs)
