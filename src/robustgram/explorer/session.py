"""Answer the page's questions about one study. Each is a method that is given its job."""

import io
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from ..analysis.design.groups import Grouped
from ..analysis.questions import answers
from ..analysis.questions.compare import Comparison, compare_in
from ..analysis.questions.points import Tracer
from ..analysis.questions.senses import KINDS, Counter, grouped_by
from ..analysis.questions.survey import Request, survey_in
from ..analysis.questions.trace import directions_of
from ..analysis.senses.describing import distinctive_words
from ..analysis.senses.label_table import label_rows
from ..analysis.senses.labels import write_rows
from ..analysis.senses.named import Finder
from ..analysis.senses.sorting import Contexts, Kinds, clustered
from ..analysis.study import saving
from ..analysis.study.data import StudyData
from ..analysis.study.word_sets import is_set
from ..reports import report
from ..runtime.errors import RobustgramError, UsageError
from ..text.tables import plain
from ..training.tokens import summary
from .asked import Asked, Commands, first_question
from .jobs import Job
from .passages import page_of_passages

LABELS = "kinds.csv"  # the name under which the browser saves them
_SPELLINGS = 30_000  # words that the search offers
_RANKINGS = 4  # that are kept


class Session:
    def __init__(
        self, study: StudyData, finder: Finder, commands: Commands, notices: Sequence[str]
    ) -> None:
        """`notices` are the warnings from reading it."""
        self._study, self._finder, self._commands, self._notices = study, finder, commands, notices
        self._training, self._trainer = threading.Lock(), dict[str, Job]()
        self._rankings: dict[str, Comparison] = {}
        self._kept, self._named = study.file is not None, set[str]()
        self._shorten = answers.without_folders(study.sources().paths)

    def question(self, name: str) -> Callable[[Job, Asked], Any] | None:
        names = "overview groups model word kinds rename labels ranking passages map page keep"
        if name not in names.split():
            return None

        def answer(job: Job, asked: Asked) -> Any:
            self._check_file(job)
            return getattr(self, name)(job, asked)

        return answer

    def _check_file(self, job: Job) -> None:
        file = self._study.opened
        if file and file.has_changed():
            file.require_readable()
            job.notices.append(
                f"{file.path.name} has changed since it was opened. This page goes on with the "
                "study as it was, and keeps your names for kinds. To see the new study, save "
                "those names, and start `robustgram explore` again."
            )

    def _trained(self, job: Job) -> StudyData:
        """The study with its model. One job trains it, and the others show how far it is."""
        while not self._training.acquire(timeout=0.1):
            job.check()
            if other := self._trainer.get("job"):
                job.doing, job.share = other.doing, other.share
        try:
            self._trainer["job"] = job
            study = replace(self._study, progress=job)
            study.neighbours, study.embedder  # noqa: B018
            return study
        finally:
            self._training.release()

    def _command(self, name: str, *rest: object, words: Sequence[object] = ()) -> str:
        kinds = any(
            str(word).partition(":")[0] in self._finder.sorted for word in words if ":" in str(word)
        )
        return self._commands.line(name, *rest, *(["--labels", LABELS] if kinds else []))

    def _grouped(self, study: StudyData, asked: Asked) -> tuple[Grouped, report.Grouping]:
        columns = asked.grouping
        if asked.by:
            grouped = Grouped.of(study.columns(columns.columns), columns, study.options)
        else:
            grouped = grouped_by(study, None, None, asked.cluster or None)
        picked = not (asked.against or asked.towards)
        return grouped, answers.grouping_of(study, grouped.groups, columns, "remove", picked)

    def overview(self, job: Job, _: Asked) -> dict[str, Any]:
        """What was read, which needs no model."""
        study, corpus = self._study, self._study.corpus
        columns = corpus.origins.columns if corpus.origins else {}
        job.notices += self._notices
        return {
            "texts": report.name_texts(corpus.name, study.options.where),
            "read": summary(corpus, study.options, 3),
            "columns": [
                {
                    "name": name,
                    "values": len(own.distinct),
                    "first": [own.distinct[at][:60] for at in range(min(3, len(own.distinct)))],
                }
                for name, own in columns.items()
            ],
            "question": first_question(study),
            "spellings": [str(corpus.keys[at]) for at in range(min(len(corpus.keys), _SPELLINGS))],
            "kept": self._kept,
            "commands": [self._command("info" if self._kept else "tokens")],
        }

    def groups(self, job: Job, asked: Asked) -> dict[str, Any]:
        return {"grouping": self._grouped(self._study, asked)[1]}

    def model(self, job: Job, asked: Asked) -> dict[str, Any]:
        """Train if need be, and do what all words of the first question share."""
        study = self._trained(job)
        job.say("Measuring the drift.")
        with suppress(RobustgramError):  # a question of the user's will meet it again
            word = study.corpus.keys[min(len(study.corpus.keys) // 4, 1000)]
            self.word(job, replace(asked, word=str(word)))
        return {"model": report.about(study.model)}

    def _ranking_key(self, asked: Asked) -> str:
        return repr(asked.grouping)

    def word(self, job: Job, asked: Asked) -> dict[str, Any]:
        if bool(asked.towards) != bool(asked.away_from):
            raise UsageError("An axis has two ends. Give words for both, or for neither.")
        if (
            " " in asked.word.partition(":")[0]
            and not is_set(asked.word)
            and self._study.corpus.vocabulary.find_text(asked.word) is None
        ):
            raise UsageError(
                f"{asked.word!r} is several words, and only --phrases would join them."
            )
        study = self._trained(job)
        grouped, grouping = self._grouped(study, asked)
        lists = [asked.word], asked.against, asked.towards, asked.away_from
        (word, *more), *others = (self._finder.find(study, list(own)) for own in lists)
        if more:
            raise UsageError("Ask for one word at a time, or for a set such as colour|color.")
        changes, compared, texts = [], [], grouping.texts
        ranking = self._rankings.get(self._ranking_key(asked))
        rank = next(
            (at for at, r in enumerate(ranking.changes if ranking else ()) if r.word == word.name),
            None,
        )
        try:
            if asked.by:
                alone = compare_in(study, grouped, "remove", [word], reasons=True)
                changes = alone.changes
                if ranking and rank is not None:
                    own = ranking.changes[rank]
                    changes = [
                        replace(changes[0], q=own.q, significant=own.significant, change=own.change)
                    ]
                    alone = replace(ranking, changes=changes)
                compared = [answers.result_of(alone, "compare", texts, self._shorten)]
                compared[0].rows[0] |= {"alone": True} if rank is None else {"rank": rank + 1}
        except RobustgramError as error:  # the trace and the passages can still be shown
            job.notices.append(error.args[0])
        tracer = Tracer(study, grouped, "remove")
        lines = answers.lines_for(study, tracer, [word], changes, directions_of(tracer, *others))
        grouped_flags, named = asked.flags("by", "step", "cluster"), [word.name, *asked.against]
        against = asked.flags("against", "towards", "away_from")
        against = against or (
            ["--against", *map(str, lines[0].directions)] if lines[0].directions else []
        )
        commands = [
            self._command("trace", *grouped_flags, "--words", word.name, *against, words=named),
            self._command(
                "compare",
                *grouped_flags,
                *asked.flags("control"),
                "--words",
                word.name,
                "--reasons",
                words=named,
            ),
        ]
        return {
            "word": str(word.name),
            "forms": [str(study.corpus.keys[row]) for row in word.rows[:40].tolist()],
            "grouping": grouping,
            "comparison": compared,
            "trace": [answers.result_of(tracer.points(lines), "trace", texts, self._shorten)],
            "concordance": [
                answers.sampled_passages(study, [word], tracer.groups, texts, self._shorten)
            ],
            "commands": commands
            if asked.by
            else [self._command("concordance", word.name, words=named)],
        }

    def _kinds(self, study: StudyData, query: str) -> Kinds:
        word = self._finder.find(study, [query])[0]
        if self._finder.has(study, word):
            return self._finder.kinds(study, word)
        return self._finder.sorted.setdefault(
            str(word.name), clustered(Contexts(study, word), KINDS)
        )

    def kinds(self, job: Job, asked: Asked) -> dict[str, Any]:
        study = self._trained(job)
        kinds, counter = (
            self._kinds(study, asked.word),
            Counter(study, self._grouped(study, asked)[0]),
        )
        name, words = (
            str(kinds.contexts.word.name),
            distinctive_words(kinds, kinds.parts, len(kinds.part_names)),
        )
        labels = ["--labels", LABELS] if name in self._named or self._finder.labels else []
        return {
            "kinds": answers.kinds_of(kinds, counter, self._shorten),
            "parts": [
                {"name": n, "words": list(map(str, own))}
                for n, own in zip(kinds.part_names, words, strict=True)
            ],
            "commands": [
                self._command(
                    "senses", "--words", name, *asked.flags("by", "step", "cluster"), *labels
                )
            ],
        }

    def rename(self, job: Job, asked: Asked) -> dict[str, Any]:
        """Name a word's parts. Those of one name are one kind."""
        kinds, spelt = self._kinds(self._trained(job), asked.word), dict[str, str]()
        names = [
            spelt.setdefault(plain(n), n) for n in (" ".join(own.split()) for own in asked.names)
        ]
        if len(names) != len(kinds.part_names) or not all(names):
            raise UsageError("Give each kind a name. Those with the same name are merged.")
        self._named.add(word := str(kinds.contexts.word.name))
        self._finder.sorted[word] = replace(kinds, part_names=names)
        return self.kinds(job, asked)

    def labels(self, job: Job, asked: Asked) -> dict[str, Any]:
        """The file that `senses` reads, for this word and for all that have names."""
        study, given = self._trained(job), self._finder.labels
        words = {asked.word, *self._named, *(row.word for row in (given.rows if given else ()))}
        every = {
            own.contexts.word.name: own
            for word in sorted(words - {""})
            for own in [self._kinds(study, word)]
        }
        rows = label_rows(list(every.values()), given)
        write_rows(text := io.StringIO(), list({name: None for row in rows for name in row}), rows)
        return {"name": LABELS, "text": "\ufeff" + text.getvalue()}

    def ranking(self, job: Job, asked: Asked) -> dict[str, Any]:
        if not asked.by:
            raise UsageError("A ranking compares groups. Pick a column to group by.")
        study, key = self._trained(job), self._ranking_key(asked)
        grouped, grouping = self._grouped(study, asked)
        found = self._rankings[key] = self._rankings.get(key) or compare_in(
            study, grouped, "remove"
        )
        for old in list(self._rankings)[:-_RANKINGS]:
            self._rankings.pop(old, None)
        return {
            "grouping": grouping,
            "comparison": [answers.result_of(found, "compare", grouping.texts, self._shorten)],
            "commands": [
                self._command("compare", *asked.flags("by", "step", "cluster", "control"), "--csv")
            ],
        }

    def passages(self, job: Job, asked: Asked) -> dict[str, Any]:
        study = replace(self._study, progress=job)
        found, flags = page_of_passages(study, self._finder, asked, self._shorten)
        words = [asked.word, asked.near]
        return found | {"commands": [self._command("concordance", asked.word, *flags, words=words)]}

    def map(self, job: Job, _: Asked) -> dict[str, Any]:
        model = self._trained(job).model
        job.say("Drawing the map.")
        found, vectors = report.model_data(model, report.MOST_MAPPED)
        commands = [self._command("report", "-o", "page.html")] if self._kept else []
        return found | {"vectors": vectors, "commands": commands}

    def page(self, job: Job, asked: Asked) -> dict[str, Any]:
        """The page for a colleague, as text for the browser to save."""
        if not asked.by:
            raise UsageError("A page compares groups. Pick a column to group by.")
        study = self._trained(job)
        opening = self._finder.find(study, [asked.word])[0].name if asked.word else None
        words = [*filter(None, [opening]), *sorted(self._named)]
        quoting = bool(asked.passages)
        request = Request(asked.grouping, "remove", words, asked.against, quoting, self._finder)
        title, description, source = (
            text or None for text in (asked.title, asked.description, asked.source)
        )
        preface = report.Preface(title, description, source, opening)
        flags = asked.flags(
            "by", "step", "cluster", "control", "against", "title", "description", "source"
        )
        flags += [*(["--opening-word", str(opening)] if opening else []), *["--passages"] * quoting]
        flags += ["--words", *sorted(self._named), "--labels", LABELS] if self._named else []
        return {
            "name": "page.html",
            "text": report.page_of(study.model, preface, survey_in(study, request))[0],
            "commands": [self._command("report", *flags, "-o", "page.html")],
        }

    def keep(self, job: Job, _: Asked) -> dict[str, Any]:
        """Save the study in the working folder, under a name that is free."""
        study, paths = self._trained(job), self._study.sources().paths
        stem = (paths[0].absolute().name.partition(".")[0] if paths else "") or "corpus"
        names = (Path(f"{stem}{f'-{n}' if n > 1 else ''}.study") for n in count(1))
        path = next(name for name in names if not name.exists())
        job.say(f"Saving {path}.")
        saving.save(study, path, tokens_only=False)
        self._kept, self._commands = True, Commands([path])
        return {"path": str(path.absolute()), "commands": [self._command("explore")]}
