"""Make the page for a colleague: from a model and results, or straight from a grouped corpus."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from ...formats import destination, output_kinds
from ...model.model import Model, load
from ...options import flag, listing_options, whole_number
from ...options.keywords import TrainOptions
from ...reports.report import Findings, Page, Preface, without_quotations, write_page
from ...reports.results import files_of, read_results
from ...runtime.arrays import Key
from ...runtime.errors import UsageError
from ..study.word_sets import WordSets, read_word_sets

if TYPE_CHECKING:  # a page of a model alone need not wait for Numba
    from ...corpus.sources import Source

File = str | os.PathLike[str]


def _refuse(given: dict[str, Any], why: str) -> None:
    if name := next((name for name, value in given.items() if value is not None), None):
        raise UsageError(f"{flag(name)} {why}")


@listing_options()
def report(
    model: Model | File | None,
    path: File,
    *,
    title: str | None = None,
    description: str | None = None,
    source: str | None = None,
    opening_word: Key | None = None,
    passages: bool = False,
    stability: Any = None,
    comparison: Any = None,
    trace: Any = None,
    concordance: Any = None,
    corpus: "Source | None" = None,
    by: str | None = None,
    step: float | str | None = None,
    control: str | Sequence[str] | None = None,
    cluster: str | None = None,
    words: WordSets | None = None,
    against: WordSets | None = None,
    runs: int | None = None,
    drift: Literal["remove", "keep"] = "remove",
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Page:
    """Write one web page, which works offline, with all that is known of each word.

    `title`, `description` and `source` tell the reader what the texts are, and the page opens at
    `opening_word`. It quotes the texts only with `passages` or a `concordance`.

    With a `corpus` and its column `by`, it compares the groups as `compare` does, and traces every
    word that is tested. `words` and the first hundred get more passages, and kinds of use, which
    follow any `labels`. If `model` is None, one is trained with the `options`, and `runs` more on
    resampled text can check its neighbours.

    Otherwise it shows the model with any `stability`, `comparison`, `trace` and `concordance`. Each
    is that function's result or its command's JSON file. To say which texts a result is from, or
    to give several, use a dictionary such as `{"before 1860": early, "after 1945": late}`.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> page = robustgram.report(model, folder / "page.html", title="Fables", opening_word="cat")
    >>> page.searchable
    10
    """
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"A page's name must end in .html, and {path} does not.")
    for name, text in (("title", title), ("description", description), ("source", source)):
        if not isinstance(text, str | None):
            raise UsageError(f"{flag(name)} takes text, not {text!r}.")
    if (corpus is None) != (by is None) or (model is None and corpus is None):
        raise UsageError("Give a model, or a corpus with --by COLUMN.")
    results = {"stability": stability, "comparison": comparison, "trace": trace}
    results["concordance"] = concordance
    destination.check(Path(path), output_kinds.PAGE, files_of(model, *results.values()))

    if corpus is None:
        asked = {"step": step, "control": control, "cluster": cluster, "words": words}
        asked |= {"drift": None if drift == "remove" else drift, "labels": labels}
        _refuse({**asked, "against": against, "runs": runs, **options}, "goes with --by COLUMN.")
        findings = Findings(
            read_results(comparison, "compare"),
            read_results(stability, "stability"),
            read_results(trace, "trace"),
            read_results(concordance, "concordance"),
        )
        if findings.comparison[1:]:
            raise UsageError("A page shows one comparison. Write a page for each.")
        quoted = any("passage_a" in row for result in findings.comparison for row in result.rows)
        if passages and not (quoted or findings.concordance):
            raise UsageError(
                "--passages has nothing to quote. Give a corpus with --by, a --concordance, or a "
                "comparison that was made with reasons."
            )
    vectors = model if model is None or isinstance(model, Model) else load(model, mmap=True)
    if corpus is not None:
        from ...formats.stored import inputs_of
        from ..design.groups import GroupColumns
        from ..sample import check_drift
        from ..senses.named import Finder
        from .survey import Request, survey

        _refuse(results, "goes with a model alone. With --by, the results are worked out anew.")
        if runs is not None:
            whole_number(runs, "--runs", least=2)
            _refuse({"model": model}, "is not trained here, so --runs cannot check it. Give one.")
        texts = list(corpus) if isinstance(corpus, Iterator) else corpus
        destination.check(Path(path), output_kinds.PAGE, inputs_of(texts))
        controls = [control] if isinstance(control, str) else list(control or ())
        check_drift(drift)
        grouping = GroupColumns(by, step, controls, cluster)
        named, others = ([] if own is None else read_word_sets(own) for own in (words, against))
        named = named if opening_word is None else [opening_word, *named]
        request = Request(grouping, drift, named, others, passages, Finder(labels))
        vectors, findings = survey(texts, vectors, request, runs, progress, options)
    if not passages:
        findings = without_quotations(findings)
    assert vectors is not None
    return write_page(vectors, path, Preface(title, description, source, opening_word), findings)
