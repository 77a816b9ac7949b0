"""Turn the words that a user listed into queries, and say which of them were not found.

A "text" here is one entry of the user's list, as it was typed. It may be a word, a phrase such as
"free trade", or a set such as "colour|color" or "boil*". The "forms" of a set are its parts between
the bars.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ...corpus.vocabulary import Vocabulary
from ...runtime.arrays import Key
from ...runtime.errors import UnknownWordError, counted, list_some, warn
from ...runtime.progress import Progress
from .lists import split_list
from .patterns import has_stray_bracket
from .punctuation import BRACKET_ADVICE, settle_punctuation
from .query import Query
from .word_sets import find_word, forms_of, is_pattern_of_phrase, is_set, matching_words

_SEVERAL_WORDS = (
    "If you mean several words, put one word on each line, or separate the words with commas."
)
NO_PHRASES_IN_A_MODEL = (
    "A model has no texts in which to search for a phrase. Ask a command that reads the texts, "
    "such as `robustgram trace`, or join the phrase with --phrases before you train."
)


@dataclass
class Lookup:
    """Looks words up in the vocabulary of a corpus or of a model. Make a new one for each list."""

    vocabulary: Vocabulary
    owner_name: str  # of the corpus or the model, for messages
    progress: Progress = field(default_factory=Progress)
    # Where there is a corpus, this searches it for a phrase, and gives None if there is no use.
    search: Callable[[str], Query | None] | None = None
    phrase_advice: str = NO_PHRASES_IN_A_MODEL  # why a phrase is missing, if there is no `search`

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
        for typed in self._split_at_commas(typed_words):
            text = typed
            if isinstance(typed, str) and find_word(self.vocabulary, typed) is None:
                text = settle_punctuation(self.vocabulary, typed, self._occurs)
            word_id = find_word(self.vocabulary, text)
            if word_id is not None:
                self._add_word(word_id)
            elif is_set(text):
                self._add_set(str(text))
            else:
                self._add_phrase(text)
        self._report(typed_words)
        for query in self._queries.values():
            if not query.is_phrase:
                self.vocabulary.warn_if_counted_elsewhere(query.word_ids)
        return list(self._queries.values())

    def _split_at_commas(self, typed_words: Sequence[Key]) -> Iterator[Key]:
        """ "gold, silver" is two words, but "1,000" is one if the vocabulary has it."""
        for text in typed_words:
            if isinstance(text, str) and find_word(self.vocabulary, text) is None:
                yield from split_list(text)
            else:
                yield text

    def _occurs(self, form: str) -> bool:
        return bool(self._single_words(form) or self._search(form))

    def _single_words(self, form: str) -> list[int]:
        """The ids of the words that fit a form, or none if the form needs a search of the corpus.

        Some uses of "free trad*" may have been joined into one word by --phrases, and others not.
        """
        if self.search and is_pattern_of_phrase(self.vocabulary, form):
            return []
        return matching_words(self.vocabulary, form)

    def _add_word(self, word_id: int) -> None:
        key = self.vocabulary.keys[word_id]
        self._queries[key] = Query.of_word(key, word_id)
        self._times_listed[key] += 1

    def _add_set(self, text: str) -> None:
        """Add a set. If one of its forms is a phrase, the corpus is searched for the whole set."""
        word_ids: set[int] = set()
        needs_search = False
        for form in filter(None, forms_of(text)):
            matches = self._single_words(form)
            word_ids.update(matches)
            if matches:
                continue
            if self._search(form):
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
        if is_set(query.name):
            words = [self.vocabulary.keys[word_id] for word_id in query.word_ids.tolist()]
            self.progress.say(f"Those uses are made of the words {list_some(words, 12)}.")

    def _report(self, typed_words: Sequence[Key]) -> None:
        """Warn of what was not found or was listed twice. If nothing was found, raise an error."""
        unknown_words = list(dict.fromkeys(self._unknown_words))
        if not self._queries and self._unmatched_forms:
            lacking = list_some(self._unmatched_forms + unknown_words, 20)
            raise UnknownWordError(
                f"No word of {self.owner_name} matches {lacking}. {self._advice_on_forms()}"
            )
        if not self._queries:
            raise UnknownWordError(self.describe_lacking(unknown_words or list(typed_words)))

        if self._unmatched_forms:
            warn(
                f"No word of {self.owner_name} matches {list_some(self._unmatched_forms, 20)}, so "
                f"the result rests on the other words. {self._advice_on_forms()}"
            )
        if unknown_words:
            warn(self.describe_lacking(unknown_words))
        repeated = [key for key, times in self._times_listed.items() if times > 1]
        if repeated:
            warn(
                "These words are listed more than once, and counted once: "
                f"{list_some(repeated, 20)}."
            )

    def _advice_on_forms(self) -> str:
        forms = list(map(str, self._unmatched_forms))
        if any(map(has_stray_bracket, forms)):
            return BRACKET_ADVICE
        if not self.search and any(" " in form for form in forms):
            return self.phrase_advice
        return "Check the spelling."

    def describe_lacking(self, words: list[Key]) -> str:
        """A message that names some unknown words, with advice about the first of them."""
        first = words[0]
        advice = self.vocabulary.advice(self.vocabulary.key_for(first))
        if has_stray_bracket(str(first)):
            advice = BRACKET_ADVICE
        elif " " in str(first):
            # A word that is spelt like the whole phrase is worth naming only if it is a phrase too.
            may_have_phrases = self.vocabulary.word_rules.name != "unicode" or "_" in advice
            has_suggestion = advice.startswith("Did you mean") and may_have_phrases
            suggestion = f"{advice} " if has_suggestion else ""
            as_phrase = self.phrase_advice
            if self.search:
                as_phrase = "The texts do not have it as a phrase."
            advice = f"{suggestion}{as_phrase} {_SEVERAL_WORDS}"
        if len(words) > 1:
            advice = f"For {first!r}: {advice}"
        lacking = f"{counted(len(words), 'word')}: {list_some(words, 20)}"
        return f"The vocabulary of {self.owner_name} lacks {lacking}. {advice}"
