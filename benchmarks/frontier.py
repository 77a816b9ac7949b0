"""Score against time: how soon robustgram and its peers reach good vectors.

Each program runs with several numbers of epochs, and is otherwise left as the other benchmarks have
it. The figure is written to docs/figures/frontier.png.
"""

import sys
from pathlib import Path
from typing import NamedTuple

from harness import load_peer_vectors, print_heading, print_row, run_timed
from quality import FASTTEXT_SCRIPT, SLICE_STARTS

_FIGURE = Path(__file__).parent.parent / "docs" / "figures" / "frontier.png"
_COLOURS = {"robustgram": "#0072b2", "gensim": "#d55e00", "fastText": "#009e73"}

# Its arguments are those of FASTTEXT_SCRIPT. Skip-gram scores higher than gensim's default CBOW.
_GENSIM_SCRIPT = """
import sys
from gensim.models import Word2Vec
threads, epochs, window = map(int, sys.argv[3:])
model = Word2Vec(corpus_file=sys.argv[1], sg=1, workers=threads, epochs=epochs, window=window)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
_PEER_SCRIPTS = {"gensim": _GENSIM_SCRIPT, "fastText": FASTTEXT_SCRIPT}


class Plan(NamedTuple):
    """The runs on one corpus."""

    title: str
    tokens: int | None  # None is for all of Wikipedia
    start: int
    peers_window: int
    epochs: dict[str, list[int]]  # by program


class Point(NamedTuple):
    epochs: int
    seconds: float
    score: float


_PLANS = (
    Plan(
        "1 million words",
        tokens=10**6,
        start=SLICE_STARTS[0],
        peers_window=10,
        epochs={"robustgram": [1, 2, 4, 7, 14], "gensim": [5, 10, 20], "fastText": [5, 10, 20]},
    ),
    Plan(
        "15 million words",
        tokens=None,
        start=0,
        peers_window=5,
        epochs={"robustgram": [1, 2, 4, 8], "gensim": [1, 5], "fastText": [1, 5]},
    ),
)


def _measure(bench, plan, program, epochs):
    corpus = bench.tokens(plan.tokens, plan.start)
    if program == "robustgram":
        run = bench.train(corpus, f"--epochs {epochs}")
        return Point(epochs, run.seconds, bench.score())
    output = bench.work / "peer.bin"
    arguments = corpus, output, bench.threads, epochs, plan.peers_window
    run = run_timed(sys.executable, "-c", _PEER_SCRIPTS[program], *arguments)
    return Point(epochs, run.seconds, bench.score(load_peer_vectors(output, binary=True)))


def _print_times_to_match(plan, points_by_program):
    """For each peer's best run, print our quickest run that scores as high."""
    columns = "Peer", "Best score", "Its seconds", "Our epochs", "Our seconds", "Times as fast"
    print_heading(f"Reaching the peers' best on {plan.title}", *columns)
    for peer in _PEER_SCRIPTS:
        best = max(points_by_program[peer], key=lambda point: point.score)
        as_good = [point for point in points_by_program["robustgram"] if point.score >= best.score]
        if not as_good:
            print_row(peer, best.score, best.seconds, "none", "", "")
            continue
        ours = min(as_good, key=lambda point: point.seconds)
        ratio = best.seconds / ours.seconds
        print_row(peer, best.score, best.seconds, ours.epochs, ours.seconds, ratio)


def _draw(results):
    """Save a panel for each plan. `results` has each plan's points, by program."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.8), layout="constrained")
    panels = figure.subplots(1, len(_PLANS))
    for panel, plan, points_by_program in zip(panels, _PLANS, results, strict=True):
        for program, points in points_by_program.items():
            _, seconds, scores = zip(*points, strict=True)
            panel.plot(seconds, scores, "o-", color=_COLOURS[program], label=program)
        panel.set(xscale="log", title=plan.title, xlabel="Seconds, from text to a saved file")
        panel.xaxis.set_major_formatter("{x:g}")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_ylabel("Agreement with people's ratings")
    panels[0].legend(frameon=False, loc="lower left")
    figure.savefig(_FIGURE, dpi=110)


def frontier(bench):
    """Score against time on 1M and 15M words, for us, gensim and fastText."""
    results = []
    for plan in _PLANS:
        bench.train(bench.tokens(plan.tokens, plan.start), "--epochs 1")  # this may compile
        print_heading(f"Score against time on {plan.title}", "Program", *Point._fields)
        points_by_program = {program: [] for program in plan.epochs}
        for program, points in points_by_program.items():
            for epochs in plan.epochs[program]:
                points.append(_measure(bench, plan, program, epochs))
                print_row(program, *points[-1])
        _print_times_to_match(plan, points_by_program)
        results.append(points_by_program)
    _draw(results)
