"""Whether the neighbours that are marked firm come back in an independent sample."""

import warnings
from itertools import permutations

import numpy as np
from harness import heading, row
from planted import demo, demo_model, pretrained, samples, spread_words, table

import robustgram


def _report(name, results):
    """Each result maps a list's name to its neighbours and its firm ones, in one sample."""
    firm, back = np.array(
        [
            (word in one[key][1], word in other[key][0])
            for one, other in permutations(results, 2)
            for key in one.keys() & other.keys()
            if other[key][0]
            for word in one[key][0]
        ]
    ).T
    shares = firm.mean(), back[firm].mean(), back[~firm].mean()
    row(name, f"{len(firm):,}", *(f"{share:.0%}" for share in shares))


def _lists(path, words, by, formula, **given):
    traced = robustgram.trace(path, words, by=by, **given)
    compared = robustgram.compare(path, by=by, words=words, **given).changes
    estimates = robustgram.regress(path, words, formula=formula, **given)
    return {
        "trace": {(p.word, p.group): (p.neighbours, p.firm) for p in traced},
        "compare": {
            (c.word, name): own
            for c in compared
            for name, own in ((c.a, (c.neighbours_a, c.firm_a)), (c.b, (c.neighbours_b, c.firm_b)))
        },
        "regress": {
            (r.word, level): (near, r.firm[level])
            for r in estimates
            for level, near in r.neighbours.items()
        },
    }


def _wikipedia(bench, size, number):
    each = samples(bench, size)[:number]
    words = np.random.default_rng(0).choice(spread_words(each, 12), 600, replace=False).tolist()
    for own in each:
        at = np.arange(len(own))
        yield table(bench, side=np.where(at % 2, "a", "b"), x=at % 50, text=own), words, "side", "x"


def _demo(bench):
    """Every other president."""
    texts, years, speakers = demo(bench)
    words = np.random.default_rng(0).choice(spread_words([texts], 40), 600, replace=False).tolist()
    turns = np.cumsum(np.append(0, speakers[1:] != speakers[:-1]))
    for half in (0, 1):
        own = np.flatnonzero(turns % 2 == half)
        columns = {"side": np.where(years[own] < 1900, "a", "b"), "speaker": speakers[own]}
        yield table(bench, **columns, text=[texts[at] for at in own]), words, "side", "side"


def firmness(bench):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    heading("Firm neighbours", "Samples", "Neighbours", "Firm", "Of those, back", "Of the rest")
    shared, own = {"model": pretrained(bench)}, {}
    plans = {
        "Wikipedia, 0.4M words": (_wikipedia(bench, 400_000, 4), shared),
        "Wikipedia, 3M words": (_wikipedia(bench, 3_000_000, 4), shared),
        "Wikipedia, 3M words, each with its own model": (_wikipedia(bench, 3_000_000, 2), own),
        "The demo, by speaker": (_demo(bench), {"model": demo_model(bench), "cluster": "speaker"}),
        "The demo, by speaker, each with its own model": (_demo(bench), {"cluster": "speaker"}),
    }
    for name, (tables, given) in plans.items():
        found = []
        for path, *asked in tables:
            study = robustgram.Study(path, model=given.get("model"), threads=bench.threads)
            found.append(_lists(study, *asked, cluster=given.get("cluster"), threads=bench.threads))
        for command in found[0]:
            _report(f"{name}: `{command}`", [lists[command] for lists in found])
