"""Make the page for a colleague: from a model and results, or straight from a grouped corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ..formats import destination, output_kinds
from ..model.model import Model, load
from ..options import flag, listing_options, whole_number
from ..options.keywords import TrainOptions
from ..reports.page_data import Findings, Preface
from ..reports.report import Page, write_page
from ..runtime.arrays import Key
from ..runtime.errors import UsageError, logging_warnings
from .design.roles import NONE, ColumnRoles
from .queries.lists import Words, read_optional_words
from .questions.steps.arguments import Drift, check_drift
from .study.choices import File
from .views.redaction import Redaction
from .views.saved_results import files_among, read_tables

if TYPE_CHECKING:  # a page of a model alone need not wait for Numba
    from ..corpus.sources import Source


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
    words: Words | None = None,
    against: Words | None = None,
    towards: Words | None = None,
    away_from: Words | None = None,
    score: str | Sequence[str] | None = None,
    search: str | Sequence[str] | None = None,
    search_other_words: str | Sequence[str] | None = None,
    runs: int | None = None,
    drift: Drift = "remove",
    labels: File | None = None,
    progress: bool | None = None,
    **options: Unpack[TrainOptions],
) -> Page:
    """Write a web page on which a reader can look up how each word is used.

    The page is one file, saved at `path`, which opens offline in any browser. `title`,
    `description` and `source` tell the reader what the texts are, and the page opens at
    `opening_word`. The page quotes your texts only if you give `passages` or a `concordance`.

    There are two ways to make a page. The first is to give a `corpus`, and the column `by` that
    puts its documents into groups, or `by="none"` for no groups. The page then compares the groups
    as `compare` and `keywords` do, and traces every word that could be tested. `against`, `towards`
    and `away_from` are as for `trace`. Your `words`, and the hundred words that differ most, also
    get their frequency, their collocates, their sense clusters and more passages. A file of
    `labels` gives names to those clusters. If `model` is None, a model is trained with the
    `options`. In that case, `runs` trains that many further models on resampled text, to check
    which of a word's neighbours are stable.

    `score` adds one or more concepts, each as "war, army" or with an opposite as "war / peace".
    `search` adds the passages that are nearest in meaning to one or more texts, and
    `search_other_words` adds only those that say it in other words. Both need `passages`.

    The second way is to give a `model` and no `corpus`. The page then shows the model, with any
    results that you pass as `stability`, `comparison`, `trace` and `concordance`. Each of these
    takes what the matching function returned, or the JSON file that its command printed. To say
    which texts a result is from, or to give several results, use a dictionary such as
    `{"before 1860": early, "after 1945": late}`.

    The function returns a `Page`, which says where the file is and how many words it holds.

    >>> import robustgram
    >>> texts = ["the cat chased a mouse", "our king ruled his land"] * 100
    >>> model = robustgram.train(texts, dim=8, sample=0, threads=1)
    >>> import pathlib, tempfile
    >>> folder = pathlib.Path(tempfile.mkdtemp())
    >>> page = robustgram.report(model, folder / "page.html", title="Fables", opening_word="cat")
    >>> page.searchable
    10
    """
    preface = Preface(title, description, source, opening_word)
    results = {
        "stability": stability,
        "comparison": comparison,
        "trace": trace,
        "concordance": concordance,
    }
    _check_name_and_preface(path, preface)
    if (corpus is None) != (by is None):
        raise _needs_model_or_corpus()
    input_files = files_among(model)
    for result in results.values():
        input_files.extend(files_among(result))
    destination.check(Path(path), output_kinds.PAGE, input_files)

    if corpus is None:
        if model is None:
            raise _needs_model_or_corpus()
        arguments_for_corpus = {
            "step": step,
            "control": control,
            "cluster": cluster,
            "words": words,
            "drift": None if drift == "remove" else drift,  # the default counts as not given
            "labels": labels,
            "against": against,
            "towards": towards,
            "away_from": away_from,
            "score": score,
            "search": search,
            "search_other_words": search_other_words,
            "runs": runs,
        }
        _refuse_any(
            {**arguments_for_corpus, **options},
            "goes with --by COLUMN, which makes the page from a corpus. Give a corpus and "
            "--by, or leave this flag out.",
        )
        findings = _findings_of_results(results, passages)
        return write_page(_load(model), path, preface, findings)

    # These modules load Numba, which is slow, so they are imported only when there is a corpus.
    from ..formats.stored import inputs_of
    from .senses.finder import QueryFinder
    from .views.concepts import Search, Seeds
    from .views.corpus_report import survey_corpus
    from .views.inquiry import Inquiry
    from .views.survey import SurveyRequest

    given_model = None if model is None else _load(model)
    _refuse_any(
        results,
        "goes with a model alone. With --by, the page works out its own results from the "
        "corpus, so leave out one of the two flags.",
    )
    if runs is not None:
        whole_number(runs, "--runs", least=2)
        _refuse_any(
            {"model": model},
            "gives a model that is already trained, and --runs can check only a model that "
            "report trains itself. Leave out --model or --runs.",
        )
    if isinstance(corpus, Iterator):  # it may have to be read twice
        corpus = list(corpus)
    destination.check(Path(path), output_kinds.PAGE, inputs_of(corpus))
    check_drift(drift)
    inquiry = Inquiry(
        ColumnRoles.of_arguments(None if by == NONE else by, step, control, cluster),
        drift,
        against=tuple(read_optional_words(against)),
        towards=tuple(read_optional_words(towards)),
        away_from=tuple(read_optional_words(away_from)),
    )
    featured = read_optional_words(words)
    if opening_word is not None:
        featured.insert(0, opening_word)
    concepts = [Seeds.of_text(text) for text in _as_list(score)]
    searches = [Search(text) for text in _as_list(search)]
    searches += [Search(text, other_words=True) for text in _as_list(search_other_words)]
    if searches and not passages:
        raise UsageError("The results of a search are passages, so give --passages too.")
    request = SurveyRequest(inquiry, passages, featured, concepts, searches)
    preface = _with_kept_description(preface, corpus)

    # Within this block each warning is shown once, though several steps of the survey may give it.
    with logging_warnings():
        finder = QueryFinder(labels)
        model, findings = survey_corpus(
            corpus, given_model, request, finder, runs, progress, options
        )
    if opening_word is not None and findings.featured:  # it is the first, as the texts spell it
        preface = replace(preface, opening_word=next(iter(findings.featured)))
    return write_page(model, path, preface, findings)


def _as_list(texts: str | Sequence[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())


def _with_kept_description(preface: Preface, corpus: "Source") -> Preface:
    """Fill in what the user has said of a study in `explore`, unless it is given anew."""
    from ..formats.stored import stored_file
    from ..formats.workbench_file import folder_of, read_notes

    study_path = stored_file(corpus)
    if study_path is None:
        return preface
    notes = read_notes(folder_of(study_path))
    return replace(
        preface,
        title=preface.title or notes.title or None,
        description=preface.description or notes.description or None,
        source=preface.source or notes.source or None,
    )


def _needs_model_or_corpus() -> UsageError:
    return UsageError("report needs something to show. Give a model, or a corpus with --by COLUMN.")


def _check_name_and_preface(path: File, preface: Preface) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            f"The name of a page must end in .html, and {path} does not. Choose a name such "
            "as page.html."
        )
    texts = {"title": preface.title, "description": preface.description, "source": preface.source}
    for name, text in texts.items():
        if not isinstance(text, str | None):
            raise UsageError(f"{flag(name)} takes text, not {text!r}.")


def _refuse_any(arguments: Mapping[str, Any], reason: str) -> None:
    """Raise an error for the first argument that is not None: its flag, and then the `reason`."""
    for name, value in arguments.items():
        if value is not None:
            raise UsageError(f"{flag(name)} {reason}")


def _load(model: Model | File) -> Model:
    return model if isinstance(model, Model) else load(model, mmap=True)


def _findings_of_results(results: Mapping[str, Any], passages: bool) -> Findings:
    """What the page shows of the user's `results`. It may quote their text only with `passages`."""
    redaction = Redaction.for_saved_results(may_quote=passages)
    findings = Findings(
        comparison=read_tables(results["comparison"], "compare", redaction),
        stability=read_tables(results["stability"], "stability", redaction),
        trace=read_tables(results["trace"], "trace", redaction),
        concordance=read_tables(results["concordance"], "concordance", redaction),
    )
    if len(findings.comparison) > 1:
        raise UsageError(
            "A page can show only one comparison, and several were given. Write a separate "
            "page for each."
        )
    # A comparison that was made with reasons has an example passage from each side.
    has_reasons = any("passage_a" in row for table in findings.comparison for row in table.rows)
    if passages and not (has_reasons or findings.concordance):
        raise UsageError(
            "--passages has nothing to quote, because a model does not hold the texts. Give "
            "a corpus with --by, a --concordance, or a comparison that was made with "
            "--reasons."
        )
    return findings
