"""Whether words that did nothing of their own stay still while the demo's language drifts."""

import warnings
from itertools import product

import numpy as np
from calibration import RUNS
from harness import heading, row
from planted import demo, demo_model, spread_words, table

import robustgram

AXIS = {"towards": ["she", "her", "women"], "away_from": ["he", "his", "men"]}


def _with_made_up_words(bench, random):
    """200 new words, each with 30 to 3,000 uses, take the places of tokens picked at random."""
    texts, years, speakers = demo(bench)
    tokens = np.array(" ¶ ".join(texts).replace("\n", " \n ").split(" "), object)
    words, counts = [f"zq{at}" for at in range(200)], np.geomspace(30, 3000, 200).astype(int)
    free = np.flatnonzero(~np.isin(tokens, ["¶", "\n", ""]))
    tokens[random.choice(free, counts.sum(), replace=False)] = np.repeat(words, counts)
    sides = np.where(years < 1920, "early", "late")
    return table(
        bench, year=years, side=sides, speaker=speakers, text=" ".join(tokens).split("¶")
    ), words


def _random_words(bench, given):
    texts, years, _ = demo(bench)
    ends = [
        [t for t, year in zip(texts, years, strict=True) if year // 40 == at] for at in (45, 49)
    ]
    words = np.random.default_rng(0).choice(spread_words(ends, 8), 300, replace=False).tolist()
    path = table(bench, year=years, text=texts)
    columns = "Against", "Drift", "Words", "Move towards it", "Figures outside the usual range"
    heading("Random words, from 1800–1839 to 1960–1999", *columns)
    for drift in ("keep", "remove"):
        asked = {"words": words, "against": ["happiness", "reform"], "drift": drift, **AXIS}
        points = robustgram.trace(path, by="year", step=40, **asked, **given)
        for other in dict.fromkeys(p.against for p in points):
            own = [p for p in points if p.against == other and p.usual_low is not None]
            first, last = (
                {p.word: p.similarity for p in own if p.group == g} for g in (1800, 1960)
            )
            moves = [last[word] > first[word] for word in first.keys() & last.keys()]
            outside = np.mean([not p.usual_low <= p.similarity <= p.usual_high for p in own])
            row(other, drift, len(moves), f"{np.mean(moves):.0%}", f"{outside:.0%}")


def _made_up(bench, given, runs):
    plans = {
        "Before and after 1920": {"by": "side"},
        "The same, with `--drift keep`": {"by": "side", "drift": "keep"},
        "By year": {"by": "year"},
        "By 20 years and speaker": {"by": "year", "step": 20, "cluster": "speaker"},
        "`regress` on the year": {"formula": "year"},
    }
    results = {name: [] for name in plans}
    for run in range(runs):
        path, words = _with_made_up_words(bench, np.random.default_rng(run))
        for name, plan in plans.items():
            asked = {"words": words, **plan, **given}
            rows = (
                robustgram.regress(path, **asked)
                if "formula" in plan
                else robustgram.compare(path, **asked).changes
            )
            results[name].append([r for r in rows if r.p is not None])
    heading(
        "Made-up words at random places", "Question", f"Runs of {runs} with a discovery", "p ≤ 0.05"
    )
    for name, own in results.items():
        share = np.mean([r.p <= 0.05 for rows in own for r in rows])
        row(name, sum(any(r.significant for r in rows) for rows in own), f"{share:.1%}")


def drift(bench, runs=RUNS):
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    given = {"model": robustgram.load(demo_model(bench)), "threads": bench.threads}
    _random_words(bench, given)
    _made_up(bench, given, runs)


def trends(bench, runs=5):
    """The messages, or whole presidencies, get periods at random. Later periods have more text."""
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    given = {"model": robustgram.load(demo_model(bench)), "threads": bench.threads, **AXIS}
    (texts, _, speakers), known = demo(bench), spread_words([demo(bench)[0]], 25)
    heading("Trends where there is none", "Flags", "Drift", "Trends", "p ≤ 0.05", "p ≤ 0.001")
    for average, cluster, drift in product((False, True), (None, "speaker"), ("remove", "keep")):
        p = []
        for run in range(runs):
            random = np.random.default_rng(run)
            periods = random.choice(5, len(texts), p=np.arange(2, 7) / 20)
            periods = periods[np.unique(speakers, return_inverse=True)[1]] if cluster else periods
            path = table(bench, period=periods, speaker=speakers, text=texts)
            plan = {"by": "period", "cluster": cluster, "average": average, "drift": drift}
            for _ in range(4 if average else 1):
                words = random.choice(
                    known[-2000:] if average else known, 20 if average else 200, False
                ).tolist()
                against = random.choice(known, 20, False).tolist()
                points = robustgram.trace(path, words=words, against=against, **plan, **given)
                p += {(r.word, r.against): r.trend_p for r in points if r.trend_p}.values()
        flags = " ".join(["`--average`"] * average + ["`--cluster`"] * bool(cluster))
        row(
            flags,
            drift,
            f"{len(p):,}",
            *(f"{np.mean(np.array(p) <= a):.{d}%}" for a, d in ((0.05, 1), (0.001, 2))),
        )
