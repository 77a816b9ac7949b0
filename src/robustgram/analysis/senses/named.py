"""Let a named kind, such as energy:vigour, stand wherever a word does."""

from pathlib import Path

from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, UsageError, some
from ...text.tables import plain
from ..study.data import StudyData
from ..study.opening import File
from ..study.word_sets import WordSet, is_set
from .labels import Labels, read_labels
from .sorting import Contexts, Kinds, labelled, rows_for


class Finder:
    """Finds words and sets as a study does, and with labels their kinds."""

    def __init__(self, labels: File | Labels | None) -> None:
        """A bad file fails here, before the corpus is read."""
        self.labels = (
            labels if labels is None or isinstance(labels, Labels) else read_labels(Path(labels))
        )
        self.sorted: dict[str, Kinds] = {}  # the words whose kinds are known

    def has(self, study: StudyData, word: WordSet) -> bool:
        """Whether a word's kinds are given, and need no clustering."""
        return str(word.name) in self.sorted or bool(
            self.labels and rows_for(self.labels, study, word)
        )

    def kinds(self, study: StudyData, word: WordSet) -> Kinds:
        if (name := str(word.name)) not in self.sorted:
            if not self.labels:
                raise UsageError(
                    f"The kinds of {name!r} are not known. Give their file as --labels."
                )
            self.sorted[name] = labelled(Contexts(study, word), self.labels)
        return self.sorted[name]

    def kind(self, study: StudyData, query: object) -> WordSet | None:
        """The uses of the kind that a query names, if it names one."""
        vocabulary = study.corpus.vocabulary
        if not isinstance(query, str) or vocabulary.find_text(query) is not None:
            return None
        word, _, name = (part.strip() for part in query.partition(":"))
        if not (word and name) or (vocabulary.find_text(word) is None and not is_set(word)):
            return None
        if not (self.labels or self.sorted) and " " in query:
            return None  # a phrase with a colon in it
        kinds = self.kinds(study, study.find([word])[0])
        if (at := {plain(own): at for at, own in enumerate(kinds.names)}.get(plain(name))) is None:
            raise RobustgramError(
                f"{word!r} has no kind {name!r}. Give one of {some(kinds.names, 20)}."
            )
        whole, places = kinds.contexts.word, kinds.contexts.every[kinds.of_uses == at]
        if not len(places):
            raise RobustgramError(f"{study.corpus.name} has no use of {query!r}. Pick more texts.")
        return WordSet(f"{whole.name}:{kinds.names[at]}", whole.rows, places)

    def find(self, study: StudyData, words: list[Key]) -> list[WordSet]:
        kinds = {word: own for word in words if (own := self.kind(study, word))}
        others = study.find([word for word in words if word not in kinds])
        for word, own in kinds.items():
            others.insert(words.index(word), own)
        return others
