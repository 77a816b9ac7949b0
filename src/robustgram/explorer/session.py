"""Answer the page's questions about one study.

Each question is a method of `Session`, and runs as a job on a thread of its own. `Answers` in
`reports/page/types.d.ts` gives the form of each answer. Most answers have "commands", which are the
command lines that would repeat them in a terminal.

A word's uses are sorted into clusters. The user may name those, and the clusters that share a name
form a sense, which the answers call a kind. The labels are the table in which the names are saved.
"""

import io
import itertools
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from ..analysis.measurements.embedders import embedder_of
from ..analysis.measurements.nearest_words import candidates_of
from ..analysis.questions.trace.directions import Yardsticks
from ..analysis.results.comparison import Comparison
from ..analysis.results.result import Question
from ..analysis.saving import save_study
from ..analysis.senses.describing import words_of_clusters
from ..analysis.senses.finder import QueryFinder
from ..analysis.senses.label_table import label_rows, write_table
from ..analysis.senses.sorting import SortedUses
from ..analysis.study.cache import Recent
from ..analysis.study.data import StudyData
from ..analysis.views.builder import FDR, ViewBuilder
from ..analysis.views.commands import CommandWriter
from ..analysis.views.passage_list import NEAR_WINDOW, PassageRequest, list_passages
from ..analysis.views.survey import SurveyRequest, survey
from ..analysis.views.word_view import WordView
from ..reports import model_summary, report
from ..reports.page_data import DesignSummary, Preface, Table
from ..runtime.errors import RobustgramError, UsageError, log_warnings, warn
from ..text.tables import plain
from .asked import Asked
from .jobs import Job
from .overview import describe_texts

Answer: TypeAlias = dict[str, Any]  # it is sent to the page as JSON

LABELS_FILE = "kinds.csv"  # the name under which the browser saves the labels
_PAGE_FILE = "page.html"
_N_RANKINGS = 4  # that are kept
_MOST_FORMS = 40  # words that are listed for a set or a pattern, such as slave*
_GROUPING = ("by", "step", "cluster", "control")  # every question about groups takes these


class Session:
    def __init__(
        self,
        study: StudyData,
        finder: QueryFinder,
        commands: CommandWriter,
        reading_warnings: Sequence[str],
    ) -> None:
        self._study = study
        self._finder = finder
        self._commands = commands
        self._reading_warnings = reading_warnings
        self._is_saved = study.file is not None
        self._rankings: Recent[Comparison] = Recent(_N_RANKINGS)
        self._renamed_words: set[str] = set()  # those whose senses have been named on the page
        self._training_lock = threading.Lock()
        self._training_job: Job | None = None

    def question(self, name: str) -> Callable[[Job, Asked], Answer] | None:
        """The function that answers the question of this name, if there is such a question."""
        methods = {
            "overview": self.overview,
            "groups": self.groups,
            "model": self.model,
            "word": self.word,
            "kinds": self.kinds,
            "rename": self.rename,
            "labels": self.labels,
            "ranking": self.ranking,
            "passages": self.passages,
            "map": self.map,
            "page": self.page,
            "keep": self.keep,
        }
        if name not in methods:
            return None

        def answer(job: Job, asked: Asked) -> Answer:
            self._check_file()
            return methods[name](job, asked)

        return answer

    # The texts and the model

    def overview(self, _job: Job, _asked: Asked) -> Answer:
        log_warnings(self._reading_warnings)  # which makes them this job's notices on the page
        command = self._command("info" if self._is_saved else "tokens")
        return describe_texts(self._study) | {"kept": self._is_saved, "commands": [command]}

    def groups(self, _job: Job, asked: Asked) -> Answer:
        return {"grouping": _design_summary(ViewBuilder(self._study, asked.roles), asked)}

    def model(self, job: Job, asked: Asked) -> Answer:
        """Train the model if need be, and prepare for the user's first word.

        The first word under a grouping is slow, since it fills caches that all words share, such as
        that of the corpus-wide drift. So this asks about a word, and throws the answer away.
        """
        study = self._trained(job)
        job.say("Measuring the general change that all words share.")
        keys = study.corpus.keys
        middling_word = str(keys[min(len(keys) // 4, 1000)])
        with suppress(RobustgramError):  # a question of the user's will meet the error again
            self.word(job, replace(asked, word=middling_word))
        return {"model": model_summary.describe_model(study.get_model())}

    def map(self, job: Job, _asked: Asked) -> Answer:
        model = self._trained(job).get_model()
        job.say("Drawing the map.")
        n_words = report.MOST_MAPPED
        answer = model_summary.describe_words(model, n_words, n_mapped=n_words)
        answer["vectors"] = model_summary.encode_vectors(model, n_words)
        answer["commands"] = [self._command("report", output=_PAGE_FILE)] if self._is_saved else []
        return answer

    def keep(self, job: Job, _asked: Asked) -> Answer:
        """Save the study in the working folder, under a name that is free."""
        study = self._trained(job)
        path = _free_study_path(study.sources().paths)
        job.say(f"Saving {path}.")
        save_study(study, path, tokens_only=False)
        self._is_saved = True
        self._commands = CommandWriter([path])
        return {"path": str(path.absolute()), "commands": [self._command("explore")]}

    # Words and rankings

    def word(self, job: Job, asked: Asked) -> Answer:
        if bool(asked.towards) != bool(asked.away_from):
            raise UsageError(
                "An axis needs words at both its ends, and only one end was given. Give words "
                "for the other end too, or clear both fields."
            )
        study = self._trained(job)
        builder = ViewBuilder(study, asked.roles)
        queries = self._finder.find(study, [asked.word])
        if len(queries) > 1:
            raise UsageError("Ask for one word at a time, or for a set such as colour|color.")
        yardsticks = Yardsticks(
            against=self._finder.find(study, asked.against),
            towards=self._finder.find(study, asked.towards),
            away_from=self._finder.find(study, asked.away_from),
        )

        ranking = self._rankings.peek(asked.roles)  # None unless the user has ranked all words
        (view,) = builder.word_views(queries, ranking, yardsticks)
        form_ids = [] if view.query.is_phrase else view.query.word_ids[:_MOST_FORMS].tolist()
        return {
            "word": str(view.query.name),
            "forms": [str(study.corpus.keys[word_id]) for word_id in form_ids],
            "grouping": _design_summary(builder, asked),
            "comparison": _verdict_tables(builder, view, ranking),
            "trace": [builder.table(view.trace_rows(builder.redaction))],
            "concordance": [builder.table(view.passage_rows(builder.redaction))],
            "commands": self._commands_for_word(view, asked),
        }

    def _commands_for_word(self, view: WordView, asked: Asked) -> list[str]:
        name = view.query.name
        labels = self._labels_for([name, *asked.against, *asked.towards, *asked.away_from])
        if not asked.by:
            return [self._command("concordance", word=name, labels=labels)]
        grouping = asked.arguments(*_GROUPING)
        yardsticks = asked.arguments("against", "towards", "away_from")
        if not any(yardsticks.values()):  # name the neighbours that the view picked instead
            yardsticks["against"] = view.against
        return [
            self._command("trace", **grouping, words=[name], **yardsticks, labels=labels),
            self._command("compare", **grouping, words=[name], reasons=True, labels=labels),
        ]

    def ranking(self, job: Job, asked: Asked) -> Answer:
        if not asked.by:
            raise UsageError(
                "A ranking compares groups, and the texts are not grouped. Change the question, "
                "and pick a column to group by."
            )
        builder = ViewBuilder(self._trained(job), asked.roles)
        ranking = self._rankings.get(
            asked.roles, lambda: builder.rank_all_words(with_reasons=False)
        )
        command = self._command("compare", **asked.arguments(*_GROUPING), csv=True)
        return {
            "grouping": _design_summary(builder, asked),
            "comparison": [builder.ranking_table(ranking)],
            "commands": [command],
        }

    def passages(self, job: Job, asked: Asked) -> Answer:
        study = replace(self._study, progress=job)
        request = PassageRequest(
            asked.word, asked.near or None, asked.roles, asked.span, asked.page_number
        )
        passages = list_passages(study, self._finder, request)
        command = self._command(
            "concordance",
            **asked.arguments("word", "by", "step", "near"),
            window=NEAR_WINDOW if asked.near else None,
            where=passages.where,
            labels=self._labels_for([asked.word, asked.near]),
        )
        return passages.for_page() | {"commands": [command]}

    def page(self, job: Job, asked: Asked) -> Answer:
        """The page for a colleague, as text for the browser to save."""
        if not asked.by:
            raise UsageError(
                "A page compares groups, and the texts are not grouped. Change the question, and "
                "pick a column to group by."
            )
        study = self._trained(job)
        renamed_words = sorted(self._renamed_words)
        opening_word = self._finder.find(study, [asked.word])[0].name if asked.word else None
        featured = renamed_words if opening_word is None else [opening_word, *renamed_words]
        may_quote = bool(asked.passages)
        request = SurveyRequest(
            asked.roles, drift="remove", words=featured, against=asked.against, may_quote=may_quote
        )
        findings = survey(study, request, self._finder)

        preface = Preface(
            asked.title or None, asked.description or None, asked.source or None, opening_word
        )
        command = self._command(
            "report",
            **asked.arguments(*_GROUPING, "against", "title", "description", "source"),
            opening_word=opening_word,
            passages=may_quote,
            words=renamed_words,
            labels=LABELS_FILE if renamed_words else None,
            output=_PAGE_FILE,
        )
        text = report.render_page(study.get_model(), preface, findings)
        return {"name": _PAGE_FILE, "text": text, "commands": [command]}

    # Senses

    def kinds(self, job: Job, asked: Asked) -> Answer:
        """A word's senses as "kinds", and as "parts" the clusters that the user can name."""
        study = self._trained(job)
        sorted_uses = self._sorted_uses(study, asked.word)
        word = str(sorted_uses.contexts.query.name)
        clusters = []
        for name, words in zip(
            sorted_uses.cluster_names, words_of_clusters(sorted_uses), strict=True
        ):
            clusters.append({"name": name, "words": list(map(str, words))})
        has_labels = word in self._renamed_words or self._finder.labels
        command = self._command(
            "senses",
            words=[word],
            **asked.arguments(*_GROUPING),
            labels=LABELS_FILE if has_labels else None,
        )
        senses = ViewBuilder(study, asked.roles).sense_rows(sorted_uses)
        return {"kinds": senses, "parts": clusters, "commands": [command]}

    def rename(self, job: Job, asked: Asked) -> Answer:
        """Name a word's sense clusters. Those that get the same name are one sense."""
        sorted_uses = self._sorted_uses(self._trained(job), asked.word)
        first_spellings: dict[str, str] = {}  # "Power" and "power" are one name
        names = []
        for typed_name in asked.names:
            name = " ".join(typed_name.split())
            names.append(first_spellings.setdefault(plain(name), name))
        if len(names) != len(sorted_uses.cluster_names) or not all(names):
            raise UsageError(
                "Every sense cluster needs a name, so fill in each field. Clusters with the same "
                "name are merged."
            )
        self._renamed_words.add(str(sorted_uses.contexts.query.name))
        self._finder.remember(replace(sorted_uses, cluster_names=names))
        return self.kinds(job, asked)

    def labels(self, job: Job, asked: Asked) -> Answer:
        """The file that `senses` reads, for this word and for all whose senses have names."""
        study = self._trained(job)
        earlier_labels = self._finder.labels
        words = {asked.word, *self._renamed_words}
        if earlier_labels:
            words |= {label.word for label in earlier_labels.rows}
        sortings = {}  # two spellings may be one word
        for word in sorted(words - {""}):
            sorted_uses = self._sorted_uses(study, word)
            sortings[sorted_uses.contexts.query.name] = sorted_uses

        rows = label_rows(list(sortings.values()), earlier_labels)
        text = io.StringIO()
        text.write("\ufeff")  # a byte-order mark, without which Excel would garble the words
        write_table(text, list(rows[0]) if rows else [], rows)
        return {"name": LABELS_FILE, "text": text.getvalue()}

    def _sorted_uses(self, study: StudyData, text: str) -> SortedUses:
        """A word's senses. They are remembered, so that a later question can ask for word:sense."""
        query = self._finder.find(study, [text])[0]
        sorted_uses = self._finder.senses_or_clusters(study, query)
        if not self._finder.has_sorted(query.name):  # another job may have named them meanwhile
            self._finder.remember(sorted_uses)
        return self._finder.named_senses(study, query)

    # What all questions need

    def _check_file(self) -> None:
        """Warn if the study's file has changed, and fail if the study can no longer be read."""
        file = self._study.opened_file
        if file and file.has_changed():
            file.require_readable()
            warn(
                f"{file.path.name} has changed since it was opened. This page goes on with the "
                "study as it was, and keeps your names for sense clusters. To see the new study, "
                "save those names, and start `robustgram explore` again."
            )

    def _trained(self, job: Job) -> StudyData:
        """The study with its model. One job trains it, while others wait and show its progress."""
        while not self._training_lock.acquire(timeout=0.1):
            job.stop_if_cancelled()
            if self._training_job:
                job.mirror(self._training_job)
        try:
            self._training_job = job
            study = replace(self._study, progress=job)
            # These two calls train the model if there is none yet. The study caches their results.
            embedder_of(study)
            candidates_of(study)
            return study
        finally:
            self._training_lock.release()

    def _command(self, name: str, **arguments: Any) -> str:
        return self._commands.line(Question(name, arguments))

    def _labels_for(self, words: Sequence[object]) -> str | None:
        """The name of the file of labels if any word is a sense, such as energy:vigour."""
        for word in words:
            whole_word, colon, _ = str(word).partition(":")
            if colon and self._finder.has_sorted(whole_word):
                return LABELS_FILE
        return None


def _design_summary(builder: ViewBuilder, asked: Asked) -> DesignSummary:
    return builder.design_summary(picks_landmarks=not (asked.against or asked.towards))


def _verdict_tables(
    builder: ViewBuilder, view: WordView, ranking: Comparison | None
) -> list[Table]:
    """A table with the word's one row, or no table if the word has no verdict."""
    verdict = view.verdict
    if verdict is None:
        return []
    rows = [verdict.page_row(builder.redaction)]
    if verdict.rank is not None:
        return [builder.table(rows, ranking)]
    # The word was tested alone, so the totals are those of this one row.
    n_discoveries = int(verdict.change.significant)
    return [replace(builder.table(rows), tested=1, discoveries=n_discoveries, fdr=FDR)]


def _free_study_path(corpus_paths: Sequence[Path]) -> Path:
    """letters.study for the corpus letters.csv, or if that exists letters-2.study, and so on."""
    stem = "corpus"
    if corpus_paths:
        stem = corpus_paths[0].absolute().name.partition(".")[0] or stem
    path = Path(f"{stem}.study")
    numbers = itertools.count(2)
    while path.exists():
        path = Path(f"{stem}-{next(numbers)}.study")
    return path
