"""Turn the words that a user listed into queries, and say which of them were not found.

A "text" here is one entry of the user's list, as it was typed. It may be a word, a phrase such as
"free trade", or a set such as "colour|color" or "boil*". The "forms" of a set are its parts between
the bars.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key
from ...runtime.errors import UnknownWordError, counted, list_some, warn
from ...runtime.progress import Progress
from .query import Query
from .word_sets import is_set, matching_words

_COMMA = re.compile(r"\s*,\s*")
_SEVERAL_WORDS = (
    "If you mean several words, put one word on each line, or separate the words with commas."
)
_JOIN_PHRASE = (
    "If you mean a phrase, put it on a line of a file, and give that file as --phrases to the "
    "command that reads the texts."
)


@dataclass
class Lookup:
    """Looks words up in the vocabulary of a corpus or of a model. Make a new one for each list."""

    vocabulary: Vocabulary
    owner_name: str  # of the corpus or the model, for messages
    progress: Progress = field(default_factory=Progress)
    # Where there is a corpus, this searches it for a phrase, and gives None if there is no use.
    search: Callable[[str], Query | None] | None = None

    _queries: dict[Key, Query] = field(default_factory=dict)
    _times_listed: Counter[Key] = field(default_factory=Counter)  # of each single word
    _unknown_words: list[Key] = field(default_factory=list)
    _unmatched_forms: list[Key] = field(default_factory=list)  # of sets

    @property
    def missing(self) -> list[Key]:
        """What `find` could not find."""
        return [*self._unmatched_forms, *dict.fromkeys(self._unknown_words)]

    def find(self, typed_words: Sequence[Key]) -> list[Query]:
        """Each distinct query, in order. Unknown words get a warning, or an error if all are."""
        for text in self._split_at_commas(typed_words):
            word_id = self.vocabulary.find_text(text)
            if word_id is not None:
                self._add_word(word_id)
            elif is_set(text):
                self._add_set(str(text))
            else:
                self._add_phrase(text)
        self._report(typed_words)
        return list(self._queries.values())

    def _split_at_commas(self, typed_words: Sequence[Key]) -> Iterator[Key]:
        """ "gold, silver" is two words, but "1,000" is one if the vocabulary has it."""
        for text in typed_words:
            if isinstance(text, str) and self.vocabulary.find_text(text) is None:
                yield from filter(None, _COMMA.split(text))
            else:
                yield text

    def _add_word(self, word_id: int) -> None:
        key = self.vocabulary.keys[word_id]
        self._queries[key] = Query.of_word(key, word_id)
        self._times_listed[key] += 1

    def _add_set(self, text: str) -> None:
        """Add a set. If one of its forms is a phrase, the corpus is searched for the whole set."""
        word_ids: set[int] = set()
        needs_search = False
        for form in text.split("|"):
            matches = matching_words(self.vocabulary, form.strip())
            word_ids.update(matches)
            if matches:
                continue
            if self._search(form.strip()):
                needs_search = True
            else:
                self._unmatched_forms.append(form)

        searched = self._search(text) if needs_search else None
        if searched:
            self._add_searched(searched)
        elif word_ids:
            sorted_ids = sorted(word_ids)
            self._queries[text] = Query(text, np.array(sorted_ids))
            forms = [self.vocabulary.keys[word_id] for word_id in sorted_ids]
            self.progress.say(f"{text!r} stands for {list_some(forms, 12)}.")

    def _add_phrase(self, text: Key) -> None:
        """Add text that is no word as it stands. It may be a phrase, or a word with a full stop."""
        query = self._search(text) if isinstance(text, str) else None
        if query is None:
            self._unknown_words.append(text)
        elif not query.is_phrase and len(query.word_ids) == 1:
            self._add_word(int(query.word_ids[0]))
        else:
            self._add_searched(query)

    def _search(self, text: str) -> Query | None:
        return self.search(text) if self.search else None

    def _add_searched(self, query: Query) -> None:
        self._queries[query.name] = query
        uses = counted(query.count_uses(self.vocabulary.counts), "use")
        self.progress.say(f"{query.name!r} counts as one word, which has {uses}.")

    def _report(self, typed_words: Sequence[Key]) -> None:
        """Warn of what was not found or was listed twice. If nothing was found, raise an error."""
        unknown_words = list(dict.fromkeys(self._unknown_words))
        if not self._queries and self._unmatched_forms:
            lacking = list_some(self._unmatched_forms + unknown_words, 20)
            raise UnknownWordError(
                f"No word of {self.owner_name} matches {lacking}. Check the spelling."
            )
        if not self._queries:
            raise UnknownWordError(self.describe_lacking(unknown_words or list(typed_words)))

        if self._unmatched_forms:
            warn(
                f"No word of {self.owner_name} matches {list_some(self._unmatched_forms, 20)}, so "
                "the result rests on the other words. Check the spelling."
            )
        if unknown_words:
            warn(self.describe_lacking(unknown_words))
        repeated = [key for key, times in self._times_listed.items() if times > 1]
        if repeated:
            warn(
                "These words are listed more than once, and counted once: "
                f"{list_some(repeated, 20)}."
            )

    def describe_lacking(self, words: list[Key]) -> str:
        """A message that names some unknown words, with advice about the first of them."""
        first = words[0]
        advice = self.vocabulary.advice(self.vocabulary.key_for(first))
        if " " in str(first):
            suggestion = f"{advice} " if advice.startswith("Did you mean") else ""
            as_phrase = "The texts do not have it as a phrase." if self.search else _JOIN_PHRASE
            advice = f"{suggestion}{as_phrase} {_SEVERAL_WORDS}"
        if len(words) > 1:
            advice = f"For {first!r}: {advice}"
        lacking = f"{counted(len(words), 'word')}: {list_some(words, 20)}"
        return f"The vocabulary of {self.owner_name} lacks {lacking}. {advice}"
