from typing import Annotated, Any

import typer

from ..options import resolve
from ..runtime.errors import UsageError, counted
from ..runtime.tables import firm_first
from .analysis_flags import (
    FIRM,
    INTERVALS,
    AwayFrom,
    Cluster,
    Drift,
    KindLabels,
    Plot,
    Pretrained,
    Step,
    Towards,
    Transform,
    bounded,
    with_interval,
)
from .output import Output, print_table
from .parameters import (
    CorpusFiles,
    Csv,
    HelpAll,
    Json,
    Quiet,
    Raw,
    Words,
    with_options,
    words_or_file,
)


@with_options()
def trace(
    corpus: CorpusFiles,
    by: Annotated[str, typer.Option(metavar="COLUMN", help="Its values are the groups.")],
    words: Words = None,
    step: Step = None,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|WORD...", help="Give each word's similarity to these."),
    ] = None,
    towards: Towards = None,
    away_from: AwayFrom = None,
    average: Annotated[
        bool,
        typer.Option("--average", help="Give the words one line, which holds their mix fixed."),
    ] = False,
    cluster: Cluster = None,
    model: Pretrained = None,
    drift: Drift = "remove",
    transform: Transform = None,
    plot: Plot = None,
    labels: KindLabels = None,
    as_json: Json = False,
    as_csv: Csv = False,
    raw: Raw = False,
    quiet: Quiet = False,
    help_all: HelpAll = False,
    **options: Any,
) -> None:
    """Follow words through periods or groups. A word may be a set: 'colour|color' or 'boil*'."""
    from ..reports import figures

    shown, followed = Output(as_json, as_csv, raw), words_or_file(words)
    resolve(options)
    if followed is None:
        raise UsageError("Name the words to follow, with --words.")
    if plot:
        figures.check(plot)

    from ..analysis.questions.trace import trace

    plan: dict[str, Any] = {
        "labels": labels,
        "by": by,
        "step": step,
        "cluster": cluster,
        "model": model,
    }
    plan |= {"drift": drift, "average": average, "transform": transform}
    lists = {"against": against, "towards": towards, "away_from": away_from}
    plan |= {name: words_or_file(given) for name, given in lists.items()}
    result = trace(corpus, words=followed, progress=not quiet, **plan, **options)
    if as_json or as_csv:
        shown.show_dicts(result.to_dicts())
    else:
        _print_by_word(result.to_dicts(), by)
    if plot:
        result.plot(plot)


def _print_by_word(rows: list[dict[str, Any]], by: str) -> None:
    """A table for each word, with a line for each group and a column for each `against` word."""
    others = list({row["against"]: None for row in rows if row["against"] is not None})
    tables: dict[Any, dict[Any, list[dict[str, Any]]]] = {}
    for row in rows:
        tables.setdefault(row["word"], {}).setdefault(row["group"], []).append(row)

    def figure(row: dict[str, Any]) -> str | None:
        if row["similarity"] is None:
            return None
        usual = (
            row["usual_low"] is None or row["usual_low"] <= row["similarity"] <= row["usual_high"]
        )
        shown = with_interval(row["similarity"], row["low"], row["high"])
        return f"{'' if row['similarity'] < 0 else ' '}{shown}{'' if usual else ' *'}"

    def line(own: list[dict[str, Any]]) -> list[Any]:
        first = own[0]
        remark = firm_first(first["neighbours"], first["firm"]) + (
            first["note"] and f" ({first['note']})"
        )
        figures = map(figure, own if others else ())
        return [first["span"], first["count"], first["rate"], *figures, remark.strip()]

    for word, groups in tables.items():
        print_table([[str(word)]])
        print_table(
            [[by, "count", "per million", *others, "neighbours"], *map(line, groups.values())], 1
        )
        repeats = sum(own[0]["repeats"] for own in groups.values())
        if repeats:
            print(f"The counts leave out {counted(repeats, 'use')} in repeated text.")
        trends = [own for own in groups.values() if own[0]["trend"] is not None]
        for row in trends[0] if trends else ():
            change = with_interval(row["trend"], row["trend_low"], row["trend_high"])
            span = f"from {trends[0][0]['span']} to {trends[-1][0]['span']}"
            print_table(
                [[f"Trend {span}, {row['against']}: {change}, p {bounded(row['trend_p'])}"]]
            )
        print()
    print(FIRM)
    if others:
        print(INTERVALS)
        print(
            "* It is further from its own average here than about 9 in 10 words of like frequency."
        )
