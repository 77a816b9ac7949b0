"""What `score` prints for people: the answer first, and then what was measured."""

from typing import Any

from ..analysis.results.keywords import FALLING, RISING
from ..analysis.results.scores import Agreement, Difference, Pole, Scores
from ..runtime.errors import counted
from .analysis_flags import INTERVALS, format_p, with_interval
from .layout import print_footnotes, print_line, print_paragraph, print_table

_LEVEL = 0.05
_SHOWN_PASSAGES = 2  # at each end
_INDENT = "  "

_SCALE = (
    "A score of 0 is the mean of the documents, and 1 is one standard deviation above it. About "
    "one document in six lies above 1, and as many lie below -1."
)
_RANDOM_CONCEPTS = (
    "The language as a whole differs between periods and groups, so the score of almost any list "
    "of words differs too. A difference is remarkable only if it is also clearer than that of 95% "
    "of random concepts, which are lists of words about as frequent as yours."
)
_SHUFFLED_CODINGS = (
    "A difference is remarkable only if it is also clearer than that of 95% of random concepts, "
    "which are learnt from your codes after they have been shuffled."
)
_WORDS = (
    "Every word counts as far as it belongs to the concept. If the words and the passages are not "
    "what you mean, the score measures something else."
)
_AGREEMENT = "A correlation is 1 for perfect agreement, and 0 for none."
_AUC = (
    "The AUC is how often a document with the one code scores higher than a document with the "
    "other. It is 1 for perfect agreement, and 0.5 for none."
)
_CORRECTED = (
    "The corrected estimate is what you would find if you coded every document. It holds even if "
    "the score is poor, provided that the coded documents were drawn by lot."
)


def print_scores(result: Scores, by: str | None, has_saved_documents: bool) -> None:
    n_scored = counted(sum(row.documents for row in result), "document")
    summary = f"robustgram scored {n_scored} on {result.concept}."
    if not (by or has_saved_documents):
        summary += (
            " To get each one's score, give --documents FILE.csv. To compare groups, give --by."
        )
    print_paragraph(summary)
    print()
    is_corrected = any(row.coded for row in result)
    if by or is_corrected:
        _print_groups(result, by or "group", is_corrected)
        print()
    if result.agreement:
        _print_agreement(result, result.agreement)
        print()
    _print_pole("high", result.upper)
    _print_pole("low", result.lower)

    footnotes = [f"{_SCALE} {INTERVALS}", _WORDS]
    if result.test:
        footnotes.append(_RANDOM_CONCEPTS if result.seeds else _SHUFFLED_CODINGS)
    if result.agreement:
        footnotes.append(_AGREEMENT if result.agreement.auc is None else f"{_AGREEMENT} {_AUC}")
    if is_corrected:
        footnotes.append(_CORRECTED)
    print_footnotes(*footnotes)


def _print_groups(result: Scores, by: str, is_corrected: bool) -> None:
    table: list[list[Any]] = [  # a list for each column
        [by, *(result.show_span(row.span) for row in result)],
        ["documents", *(row.documents for row in result)],
        ["score", *(with_interval(row.score, row.low, row.high) for row in result)],
    ]
    if is_corrected:
        heading = (
            f"corrected share of {result.counted_code}" if result.counted_code else "corrected"
        )
        estimates = [(row.corrected, row.corrected_low, row.corrected_high) for row in result]
        table.append(["coded", *(row.coded for row in result)])
        table.append([heading, *(with_interval(*estimate) for estimate in estimates)])
    if any(row.note for row in result):
        table.append(["note", *(row.note for row in result)])
    print_table(list(zip(*table, strict=True)))
    if result.test:
        print_paragraph(f"{_finding('The score', result.test)} {_beside_random(result.test)}")
    if result.corrected_test:
        print_paragraph(_finding("The corrected estimate", result.corrected_test))


def _finding(subject: str, test: Difference) -> str:
    sign = -1 if test.change < 0 else 1
    low, high = sorted((sign * test.change_low, sign * test.change_high))
    size = with_interval(sign * test.change, low, high)
    finding = f"{subject} is {test.difference} than in the rest, by {size}."
    if test.difference in (RISING, FALLING):
        finding = f"{subject} is {test.difference}, by {size} from the first period to the last."
    verdict = "is beyond chance" if test.p <= _LEVEL else "could be chance"
    return f"{finding} That {verdict} (p is {format_p(test.p)})."


def _beside_random(test: Difference) -> str:
    if test.p > _LEVEL or test.usual_p is None:
        return ""
    share = "under 1%" if test.usual_p < 0.01 else f"{test.usual_p:.0%}"
    if test.remarkable:
        return f"It is also remarkable, since {share} of random concepts differ as clearly."
    return f"But it is not remarkable, since {share} of random concepts differ as clearly."


def _print_agreement(result: Scores, agreement: Agreement) -> None:
    coded = counted(agreement.coded, "coded document")
    higher = (
        f", where a high score stands for {result.counted_code!r}" if result.counted_code else ""
    )
    print_paragraph(f"This is how well the scores agree with the {coded}{higher}:")
    rows = [("your seed words", agreement)] if result.seeds else []
    if result.learnt_agreement:
        rows.append(("learnt from the coding (--learn)", result.learnt_agreement))
    table = [["direction", "correlation", "AUC"]]
    for name, row in rows:
        correlation = with_interval(row.correlation, row.correlation_low, row.correlation_high)
        table.append(
            [name, correlation or "", with_interval(row.auc, row.auc_low, row.auc_high) or ""]
        )
    print_table(table if agreement.auc is not None else [row[:2] for row in table])
    print_paragraph("A learnt direction is judged only on documents that it was not learnt from.")


def _print_pole(end: str, pole: Pole) -> None:
    print_paragraph(f"A {end} score comes most from: {', '.join(map(str, pole.words))}")
    if pole.suggestions:
        print_paragraph(f"Further seed words to consider: {', '.join(map(str, pole.suggestions))}")
    for passage in pole.passages[:_SHOWN_PASSAGES]:
        print_line(f"{passage.file}:{passage.line}")
        print_paragraph(passage.passage, _INDENT)
    print()
