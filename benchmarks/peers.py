"""Run robustgram beside another program, on the same tokenised file."""

import sys
from shlex import quote
from statistics import mean

from harness import peer_vectors, row, timed

GENSIM = """
import json, sys
from gensim.models import Word2Vec
model = Word2Vec(
    corpus_file=sys.argv[1], vector_size=100, window=5, sample=1e-3, epochs=5, alpha=0.025,
    min_count=5, workers=int(sys.argv[3]), **json.loads(sys.argv[4]),
)
model.wv.save_word2vec_format(sys.argv[2], binary=True)
"""
COLUMNS = "Program", "Seconds", "Range", "Peak MB", "Score", "Times as fast"


def beside(bench, name, flags, peers, words=None):
    """Ours runs before, during and after each peer, so a drifting machine affects both alike."""
    corpus, runs = bench.tokens(words), []

    def ours():
        runs.append(bench.train(corpus, flags))

    ours()
    for peer, run_peer in peers.items():
        del runs[:-1]
        theirs, vectors = run_peer(corpus, ours)
        ours()
        times, peak = [run.seconds for run in runs], max(run.megabytes for run in runs)
        span = f"{min(times):.1f} to {max(times):.1f} in {len(times)}"
        row(f"{peer} {name}", theirs.seconds, "", round(theirs.megabytes), bench.score(vectors), "")
        row(
            "robustgram",
            mean(times),
            span,
            round(peak),
            bench.score(),
            theirs.seconds / mean(times),
        )
    return mean(times)


def script(bench, source, *arguments):
    def run_peer(corpus, meanwhile):
        output = bench.work / "peer.bin"
        run = timed(
            sys.executable,
            "-c",
            source,
            corpus,
            output,
            bench.threads,
            *arguments,
            meanwhile=meanwhile,
        )
        return run, peer_vectors(output, binary=True)

    return run_peer


def program(bench, path, flags):
    """pWord2Vec."""
    shared = "-size 100 -window 5 -negative 5 -sample 1e-3 -iter 5 -min-count 5 -alpha 0.025"

    def run_peer(corpus, meanwhile):
        files = "-train", corpus, "-output", bench.work / "peer.bin", "-binary", 1, "-debug", 0
        run = timed(
            path.resolve(),
            *files,
            "-threads",
            bench.threads,
            *f"{shared} {flags}".split(),
            meanwhile=meanwhile,
        )
        return run, peer_vectors(bench.work / "peer.bin", binary=True, unicode_errors="replace")

    return run_peer


def beside_stanford(bench):
    programs, work = quote(str(bench.glove.resolve())), quote(str(bench.work))
    steps = f"""set -e; cd {work}; text={quote(str(bench.tokens()))}
    {programs}/vocab_count -min-count 5 < "$text" > vocabulary.txt
    {programs}/cooccur -memory 4 -vocab-file vocabulary.txt -window-size 10 < "$text" > pairs.bin
    {programs}/shuffle -memory 4 < pairs.bin > shuffled.bin
    {programs}/glove -input-file shuffled.bin -vocab-file vocabulary.txt -save-file glove \\
        -vector-size 100 -iter 15 -x-max 10 -eta 0.05 -threads {bench.threads}
    """

    def run_peer(_, meanwhile):
        return timed("sh", "-c", steps, meanwhile=meanwhile), peer_vectors(
            bench.work / "glove.txt", no_header=True
        )

    flags = "--method glove --dim 100 --window 10 --epochs 15 --x-max 10 --lr 0.05 --no-center"
    beside(bench, "GloVe", f"{flags} --tokenizer whitespace", {"Stanford": run_peer})
