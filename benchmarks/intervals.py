"""Whether intervals hold what they say, on independent samples of real text."""

import warnings
from itertools import permutations

import numpy as np
from harness import heading, row
from planted import dealt, longest, pairs_among, pretrained, samples, spread_words, swapped, table

import robustgram


def _held(name, results):
    """Each result maps a figure's name to its value and interval in one independent sample."""
    held = [
        one[key][1] <= other[key][0] <= one[key][2]
        for one, other in permutations(results, 2)
        for key in one.keys() & other.keys()
        if one[key][1] is not None and other[key][0] is not None
    ]
    row(name, len(results), f"{sum(map(len, results)):,}", f"{np.mean(held):.1%}")


def _traced(bench, given):
    groups = samples(bench, 270_000)[:16]
    words = spread_words(groups[:2], 8)
    path = table(
        bench,
        sample=[at for at, group in enumerate(groups) for _ in group],
        text=[text for group in groups for text in group],
    )
    asked = words[:: len(words) // 60]
    near = [given["model"].most_similar(word, topn=1, restrict_vocab=3000)[0][0] for word in asked]
    found = robustgram.trace(path, by="sample", words=asked, against=near, **given)
    for name, wanted in (("related", True), ("other", False)):
        related, results = set(zip(asked, near, strict=True)), [{} for _ in groups]
        for p in found:
            if p.similarity is not None and ((p.word, p.against) in related) == wanted:
                results[p.group][p.word, p.against] = p.similarity, p.low, p.high
        _held(f"`trace`, {name} words", results)


def _few(bench, given):
    """Each sample is so many long articles, and each word is in all of them."""
    articles, random = longest(bench)[:900], np.random.default_rng(0)
    articles = [articles[at] for at in random.permutation(len(articles))]
    words = spread_words([articles], 600)[:60]
    near = [given["model"].most_similar(word, topn=1, restrict_vocab=3000)[0][0] for word in words]
    swaps, related = pairs_among(words, 15), set(zip(words, near, strict=True))
    for size in (3, 5, 10):
        groups = np.arange(len(articles)) // size
        path, results = table(bench, sample=groups, text=articles), [{} for _ in set(groups)]
        for p in robustgram.trace(path, by="sample", words=words, against=near[::6], **given):
            if p.similarity is not None and p.documents == size:
                results[p.group][p.word, p.against] = p.similarity, p.low, p.high
        _held(f"`trace`, {size} documents", results[:60])
        own = [{key: each[key] for key in related & each.keys()} for each in results]
        _held(f"`trace`, {size} documents, related words", own)
        results = []
        for at in range(0, 40 * size, 2 * size):
            a, b = articles[at : at + size], articles[at + size : at + 2 * size]
            found = robustgram.compare(a, [swapped(t, swaps) for t in b], words=words, **given)
            results.append({c.word: (c.effect, c.low, c.high) for c in found.changes})
        _by_swap(f"`compare`, {size} documents a side", results, swaps)


def _by_swap(name, results, swaps):
    for kind, wanted in (("swapped", True), ("other", False)):
        _held(
            f"{name}, {kind} words",
            [{w: r[w] for w in r if (w in swaps) == wanted} for r in results],
        )


def _regressed(bench, given):
    """Words are swapped more often as `age` rises, others in one party, and others in one cell."""
    groups, random = samples(bench, 540_000)[:8], np.random.default_rng(0)
    pairs = list(pairs_among(spread_words(groups[:2], 30), 120).items())
    swaps = {
        term: dict(pairs[80 * at :][:80]) for at, term in enumerate(["age", "party", "party:sex"])
    }
    words, results = spread_words(groups[:2], 30), {term: [] for term in swaps}
    for texts in groups:
        age, (party, sex) = (
            random.integers(20, 80, len(texts)),
            random.integers((3, 2), size=(len(texts), 2)).T,
        )
        changed = random.random(len(age)) < (age - 20) / 60, party == 0, (party == 0) & (sex == 0)
        for own, on in zip(swaps.values(), changed, strict=True):
            texts = [swapped(text, own) if so else text for text, so in zip(texts, on, strict=True)]
        names = {"party": np.array([*"abc"])[party], "sex": np.array([*"fm"])[sex]}
        path = table(bench, age=age, author=np.arange(len(age)) // 2, **names, text=texts)
        found = robustgram.regress(
            path, formula="party * sex + age", words=words, cluster="author", **given
        )
        for term, own in results.items():
            own.append({r.word: (r.effect, r.low, r.high) for r in found if r.term == term})
    for term, name in zip(swaps, ("a slope", "three levels", "an interaction"), strict=True):
        _by_swap(f"`regress`, {name}", results[term], swaps[term])


def _averaged(bench, given):
    """Lists of 25 words that are each too rare alone, and the trends of single words."""
    groups = samples(bench, 100_000)[:48]
    texts, sample = (
        [t for own in groups for t in own],
        [at for at, own in enumerate(groups) for _ in own],
    )
    path, rare, results = (
        table(bench, sample=sample, text=texts),
        spread_words([texts], 30)[-1500:],
        [{} for _ in groups],
    )
    poles = {"towards": ["she", "her", "woman"], "away_from": ["he", "his", "man"]}
    for at in range(12):
        plan = {"words": rare[at::60], "average": True, "against": ["war", "music", "city"]}
        for p in robustgram.trace(path, by="sample", **plan, **poles, **given):
            results[p.group][at, p.against] = p.similarity, p.low, p.high
    _held("`trace --average`", results)
    words, random, results = spread_words(groups[:2], 10)[::4], np.random.default_rng(0), []
    for texts in samples(bench, 10**6)[:8]:
        path = table(bench, year=random.integers(6, size=len(texts)), text=texts)
        found = robustgram.trace(path, by="year", words=words, against=words[:5], **given)
        results.append({(p.word, p.against): (p.trend, p.trend_low, p.trend_high) for p in found})
    _held("`trace`, trends", results)


def _turned(bench, given):
    """Pairs of words trade places from a year on. The range is for that year itself."""
    held = {}
    for seed, articles in enumerate(samples(bench, 10**6)[:12]):
        random, step = np.random.default_rng(seed), (1, 1, 10)[seed % 3]
        years, swaps = (
            random.integers(1900, 2000, len(articles)),
            pairs_among(spread_words([articles], 20), 40, seed),
        )
        turns = dict(zip(swaps, np.repeat(random.integers(193, 198, 40) * 10, 2), strict=True))
        texts = [
            swapped(text, {old: new for old, new in swaps.items() if year >= turns[old]})
            for text, year in zip(articles, years, strict=True)
        ]
        path = table(bench, year=years, text=texts)
        for c in robustgram.compare(path, by="year", step=step, words=[*swaps], **given).changes:
            if c.significant:
                held.setdefault(step, []).append(c.turn_low <= turns[c.word] <= c.turn_high)
    for step, own in held.items():
        row(
            f"`turn`, by {'years' if step == 1 else 'decades'}", 12, len(own), f"{np.mean(own):.1%}"
        )


def _compared(bench, given):
    groups, random = samples(bench, 540_000)[:6], np.random.default_rng(0)
    swaps, results = pairs_among(spread_words(groups[:2], 12), 100), []
    for group in groups:
        a, b = dealt(group, 0.5, random)
        found = robustgram.compare(a, [swapped(text, swaps) for text in b], **given).changes
        results.append({change.word: (change.effect, change.low, change.high) for change in found})
    _by_swap("`compare`", results, swaps)


def _resampled(bench, given):
    groups = samples(bench, 270_000, 1)[:3]
    words = spread_words(groups, 8)
    asked, known = words[:: len(words) // 60], set(words)
    near = (given["model"].most_similar(word, topn=500) for word in asked)
    related = [
        (word, next((other for other, _ in others if other in known), words[0]))
        for word, others in zip(asked, near, strict=True)
    ]
    others, results = list(pairs_among(words, 60).items())[::2], []
    for at, group in enumerate(groups):
        runs = bench.work / f"runs-{at}"
        found = robustgram.stability(
            group, asked, related + others, save_models=runs, threads=bench.threads
        )
        figures = {(r.kind, r.word, r.neighbour): (r.similarity, r.low, r.high) for r in found}
        results.append((figures, [robustgram.load(path) for path in runs.iterdir()]))
    for name, pairs in (("related", related), ("other", others)):
        keys = {("pair", *pair) for pair in pairs}  # one that repeats in reverse is left out
        own = [{key: each[key] for key in keys & each.keys()} for each, _ in results]
        _held(f"`stability`, {name} pairs", own)
    picked = {key for figures, _ in results for key in figures if key[0] == "neighbour"}
    everywhere = []  # a neighbour has an interval where it was picked, and a value elsewhere
    for figures, models in results:
        everywhere.append({})
        for key in picked:
            values = [m.similarity(*key[1:]) for m in models if key[1] in m and key[2] in m]
            if len(values) >= len(models) / 2:
                everywhere[-1][key] = figures.get(key, (np.mean(values), None, None))
    _held("`stability`, picked neighbours", everywhere)


def intervals(bench, checks=(_traced, _averaged, _compared, _few, _regressed, _turned, _resampled)):
    heading("95% intervals", "Figure", "Samples", "Figures", "Hold another sample's")
    warnings.simplefilter("ignore", robustgram.RobustgramWarning)
    for check in checks:
        check(bench, {"model": robustgram.load(pretrained(bench)), "threads": bench.threads})
