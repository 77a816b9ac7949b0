"""Run robustgram beside another program, a peer, on the same tokenised file.

A peer is run by a function of the corpus and of `meanwhile`, which it passes on to `run_timed`. The
function returns the peer's `Run` and its vectors.
"""

import sys
from shlex import quote
from statistics import mean

from harness import format_range, load_peer_vectors, print_row, run_timed

COLUMNS = "Program", "Seconds", "Range", "Peak MB", "Score", "Times as fast"

# Its arguments are the corpus, the output, the number of threads, and further keywords as JSON.
_GENSIM_SCRIPT = """
import json, sys
from gensim.models import Word2Vec
model = Word2Vec(
    corpus_file=sys.argv[1], vector_size=100, window=5, sample=1e-3, epochs=5, alpha=0.025,
    min_count=5, workers=int(sys.argv[3]), **json.loads(sys.argv[4]),
)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
_PWORD2VEC_FLAGS = (
    "-size 100 -window 5 -negative 5 -sample 1e-3 -iter 5 -min-count 5 -alpha 0.025 -batch-size 11"
)


def run_beside(bench, method, flags, peers):
    """Print a row for each of `peers`, which has their functions by name, and one for robustgram.

    We train with `flags` before, during and after each peer's run, so that a change in the speed of
    the machine affects both alike. The result is our mean time beside the last peer.
    """
    corpus = bench.tokens()
    our_runs = []

    def run_ours():
        our_runs.append(bench.train(corpus, flags))

    run_ours()
    for peer_name, run_peer in peers.items():
        del our_runs[:-1]  # the run after the previous peer is also the run before this one
        peer_run, peer_vectors = run_peer(corpus, meanwhile=run_ours)
        run_ours()
        print_row(
            f"{peer_name} {method}",
            peer_run.seconds,
            "",
            round(peer_run.megabytes),
            bench.score(peer_vectors),
            "",
        )
        our_times = [run.seconds for run in our_runs]
        print_row(
            "robustgram",
            mean(our_times),
            f"{format_range(our_times)} in {len(our_times)}",
            round(max(run.megabytes for run in our_runs)),
            bench.score(),
            peer_run.seconds / mean(our_times),
        )
    return mean(our_times)


def gensim(bench, json_keywords):
    """The function that runs gensim's Word2Vec, with further keywords such as '{"sg": 1}'."""

    def run_peer(corpus, meanwhile):
        output = bench.work / "peer.bin"
        arguments = corpus, output, bench.threads, json_keywords
        run = run_timed(sys.executable, "-c", _GENSIM_SCRIPT, *arguments, meanwhile=meanwhile)
        return run, load_peer_vectors(output, binary=True)

    return run_peer


def pword2vec(bench):
    """The function that runs Intel's pWord2Vec."""

    def run_peer(corpus, meanwhile):
        output = bench.work / "peer.bin"
        files = "-train", corpus, "-output", output, "-binary", 1, "-debug", 0
        flags = "-threads", bench.threads, *_PWORD2VEC_FLAGS.split()
        run = run_timed(bench.pword2vec.resolve(), *files, *flags, meanwhile=meanwhile)
        return run, load_peer_vectors(output, binary=True, unicode_errors="replace")

    return run_peer


def stanford_glove(bench):
    """The function that runs Stanford's four programs for GloVe, one after another."""
    programs = quote(str(bench.glove.resolve()))
    work = quote(str(bench.work))

    def run_peer(corpus, meanwhile):
        steps = f"""set -e; cd {work}; text={quote(str(corpus))}
    {programs}/vocab_count -min-count 5 < "$text" > vocabulary.txt
    {programs}/cooccur -memory 4 -vocab-file vocabulary.txt -window-size 10 < "$text" > pairs.bin
    {programs}/shuffle -memory 4 < pairs.bin > shuffled.bin
    {programs}/glove -input-file shuffled.bin -vocab-file vocabulary.txt -save-file glove \\
        -vector-size 100 -iter 15 -x-max 10 -eta 0.05 -threads {bench.threads}
    """
        run = run_timed("sh", "-c", steps, meanwhile=meanwhile)
        return run, load_peer_vectors(bench.work / "glove.txt", no_header=True)

    return run_peer
