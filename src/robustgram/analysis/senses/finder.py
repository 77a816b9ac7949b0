"""Turn what a user typed into queries: words, sets, patterns, phrases and named senses.

A `text` here is one thing that the user typed, such as "war", "boil*" or "energy:vigour". The last
of these is a named sense: some of the uses of "energy". The labels, which are the table in which a
person has named senses, say which uses those are.
"""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ...runtime.arrays import Key
from ...runtime.errors import RobustgramError, UsageError, list_some
from ...text.tables import plain
from ..queries.lookup import Lookup
from ..queries.phrases import search, search_if_present
from ..queries.query import Query
from ..queries.word_sets import is_set
from ..study.choices import File
from ..study.data import StudyData
from .contexts import Contexts
from .following import labels_of_word, sort_by_labels
from .labels import Labels, read_labels
from .sorting import SortedUses, n_clusters_for, sort_by_kmeans
from .spelling.hints import warn_of_variants


class QueryFinder:
    """Every command finds its words here. A named sense, such as energy:vigour, needs labels."""

    def __init__(self, labels: Labels | File | None = None) -> None:
        """A bad file of labels fails here, before the corpus is read."""
        self.labels = labels if isinstance(labels, Labels | None) else read_labels(Path(labels))
        self._sorted_words: dict[str, SortedUses] = {}  # the senses that are known, by their word
        self._sense_queries: set[Key] = set()  # those found so far, such as "energy:vigour"

    def find(self, study: StudyData, texts: Sequence[Key]) -> list[Query]:
        """The queries for a list, in its order.

        Those that the corpus lacks get a warning, and so do those that it also spells otherwise.
        """
        queries = self.find_without_hints(study, texts)
        warn_of_variants(study, [query for query in queries if not self.is_sense(query.name)])
        return queries

    def find_without_hints(self, study: StudyData, texts: Sequence[Key]) -> list[Query]:
        """Like `find`, but say nothing of other spellings."""
        senses = {}
        for text in texts:
            sense = self._find_sense(study, text)
            if sense:
                senses[text] = sense

        queries = []
        other_texts = [text for text in texts if text not in senses]
        if other_texts:
            corpus = study.corpus
            find_phrase = partial(search_if_present, study)
            lookup = Lookup(corpus.vocabulary, corpus.name, study.progress, find_phrase)
            queries = lookup.find(other_texts)
        for text, sense in senses.items():
            queries.insert(texts.index(text), sense)
        return queries

    def find_one(self, study: StudyData, text: object) -> Query:
        """The query for one text, which is not parted at commas, and may have no uses."""
        sense = self._find_sense(study, text)
        if sense:
            return sense
        if not (isinstance(text, str) and study.quoter.tokenizer.tokens(text)):
            raise UsageError(
                f"{text!r} is no word under the options with which the texts were read. Give a "
                "word that has letters."
            )
        query = search(study, text)
        warn_of_variants(study, [query])
        return query

    def is_sense(self, name: Key) -> bool:
        """Whether a query of this name, which has been found here, is a named sense."""
        return name in self._sense_queries

    def has_sorted(self, word: Key) -> bool:
        """Whether this finder already holds the word's uses, sorted into senses."""
        return str(word) in self._sorted_words

    def has_senses(self, study: StudyData, word: Key) -> bool:
        """Whether the labels give a word's senses, or `remember` has been given them."""
        if self.has_sorted(word):
            return True
        return self.labels is not None and bool(labels_of_word(self.labels, study, word))

    def remember(self, sorted_uses: SortedUses) -> None:
        """Let later queries name these senses."""
        self._sorted_words[str(sorted_uses.contexts.query.name)] = sorted_uses

    def named_senses(self, study: StudyData, query: Query) -> SortedUses:
        """The senses that are remembered for a query, or that the labels give it."""
        name = str(query.name)
        if name not in self._sorted_words:
            if not self.labels:
                raise UsageError(
                    f"The sense clusters of {name!r} are not known. Save and name them with "
                    "`robustgram senses --save-labels FILE`, and give that file as --labels."
                )
            self.remember(sort_by_labels(Contexts(study, query), self.labels))
        return self._sorted_words[name]

    def senses_or_clusters(self, study: StudyData, query: Query) -> SortedUses:
        """A query's named senses if it has any, and otherwise as many clusters as it can fill."""
        if self.has_senses(study, query.name):
            return self.named_senses(study, query)
        contexts = Contexts(study, query)
        return sort_by_kmeans(contexts, n_clusters_for(contexts))

    def _find_sense(self, study: StudyData, text: object) -> Query | None:
        """The uses of the sense that a text such as "energy:vigour" names, if it names one."""
        if not isinstance(text, str) or ":" not in text:
            return None
        parts = self._split_at_colon(study, text)
        if not parts:
            return None
        word, sense_name = parts
        query = self.find_without_hints(study, [word])[0]
        sorted_uses = self.named_senses(study, query)

        sense_of_name = {plain(name): sense for sense, name in enumerate(sorted_uses.sense_names)}
        if plain(sense_name) not in sense_of_name:
            choices = list_some(sorted_uses.sense_names, 20)
            raise RobustgramError(
                f"{word!r} has no sense cluster named {sense_name!r}. Give one of {choices}."
            )
        sense = sense_of_name[plain(sense_name)]
        offsets = sorted_uses.contexts.use_offsets[sorted_uses.use_senses == sense]
        if not len(offsets):
            raise RobustgramError(
                f"{study.corpus.name} has no use of {text!r}. Add texts, or pick more of them with "
                "--where."
            )
        name = f"{query.name}:{sorted_uses.sense_names[sense]}"
        self._sense_queries.add(name)
        return query.only(name, offsets)

    def _split_at_colon(self, study: StudyData, text: str) -> tuple[str, str] | None:
        """The word and the name of the sense, or None if the colon is merely part of the text."""
        vocabulary = study.corpus.vocabulary
        if vocabulary.find_text(text) is not None:  # such as "12:30"
            return None

        # First try the last colon, as in "free trade:policy" or "energy:vigour:2". That reading is
        # taken only if what stands before the colon is known to have senses.
        word, _, sense_name = (part.strip() for part in text.rpartition(":"))
        if sense_name and self.names_word(study, word):
            return word, sense_name

        # Otherwise try the first colon, before which must stand a word or a set.
        word, _, sense_name = (part.strip() for part in text.partition(":"))
        if not (word and sense_name) or (vocabulary.find_text(word) is None and not is_set(word)):
            return None
        knows_any_senses = self.labels or self._sorted_words
        if " " in text and not knows_any_senses:  # it is a phrase, such as "said: no"
            return None
        return word, sense_name

    def names_word(self, study: StudyData, word: Key) -> bool:
        """Whether the word has remembered senses, or a row of the labels names this very word.

        A row with an empty word applies to any word. It counts for `has_senses`, but not here.
        """
        if self.has_sorted(word):
            return True
        rows = labels_of_word(self.labels, study, word) if self.labels else []
        return any(label.word for label in rows)
