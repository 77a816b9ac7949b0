"""All that decides a text's tokens. A model stores it, and treats queries and new text alike.

A text becomes words in two steps. The tokenizer cuts it into tokens. Then each token is *refined*
by options such as --hyphens, --replace and --stop-words, which may change, split or drop it.

Under --lemmas, refining passes through *forms*. A form is a word as the dictionary must see it,
with its accents and perhaps its capitals. Only its lemma is *folded*, which takes those off.
"""

import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, product
from pathlib import Path
from typing import Any, Self, TypeAlias, TypeVar

import regex

from ..options import RULES_VERSION, Options
from ..runtime.errors import RobustgramError, import_extra
from .lemmas import Lemmas, check_language
from .tokenizer import Tokenizer, Unicode, Whitespace
from .word_lists import numbered_lines, read_groups, read_list

TokenizerFunction: TypeAlias = Callable[[str], Iterable[str]]  # a user's own tokenizer
# The name is None if a corpus needs no tokenizer, as with lists of tokens or a table of events.
TOKENIZER_NAMES = "unicode", "whitespace", "custom", None
# A letter of a script that is written without spaces: Chinese, Japanese, Thai and its neighbours.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]"
LONGEST_PHRASE = 20  # words
_MOST_ON_A_LINE = 100_000  # words of a list

_HAS_UNSPACED = regex.compile(UNSPACED)
_NUMBER = regex.compile(r"[\p{N}.,'_-]+")  # such as "1,200.5" or "1914-18"
# Accents, and Hebrew and Arabic vowel points. The vowel signs of Indic scripts are letters.
_MARKS = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff]|(?=\\p{Mn})[\u0591-\u06ed]"
# In Cyrillic, a mark usually makes a different letter, as in й and ї, and so must stay.
# Only the marks of stress and the two dots of ё are taken off.
# The acute of ѓ and ќ is part of those letters.
_CYRILLIC_ACCENTS = "(?<![гкГК])[\u0300\u0301]|(?<=[еЕ])\u0308"
_MAQAF = "\u05be"  # Hebrew's hyphen
# Each choice of --letters has two strings. A letter of the first, which other keyboards give, is
# replaced by the letter at the same place in the second.
LETTERS = {
    "persian": ("\u0643\u064a\u0649٠١٢٣٤٥٦٧٨٩", "\u06a9\u06cc\u06cc۰۱۲۳۴۵۶۷۸۹"),
    "romanian": ("şţŞŢ", "șțȘȚ"),
}
# The articles, pronouns and conjunctions that lose their vowel in French, Italian and Catalan,
# such as the l' of l'eau.
ELISION = regex.compile(
    r"\b([cdjlmnst]|(?:jus|lors|puis|quoi)?qu|(?:a|co|da|de|ne|que|su)ll|un|gl|quest|nessun|senz)"
    r"['’](?=[aeiouyhàâäèéêëìíîïòóôöùúûüœæ])",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class WordRules:
    """A tokenizer, and what is done to its tokens. Most fields are the options of those names."""

    name: str | None = None  # of the tokenizer: one of `TOKENIZER_NAMES`
    keep_case: bool = False
    numbers: str = "keep"
    hyphens: str = "keep"
    strip_accents: bool = False
    segment: bool = False
    replacements: dict[str, list[str]] = field(default_factory=dict)  # the words for each word
    phrases: list[list[str]] = field(default_factory=list)  # the words of each
    turkish: bool = False
    letters: str = "keep"
    elisions: str = "keep"
    kept: list[str] = field(default_factory=list)  # words that hold punctuation, such as C++
    stop_words: list[str] = field(default_factory=list)
    lemmas: Lemmas | None = None
    version: int = RULES_VERSION
    function: TokenizerFunction | None = None  # a user's own tokenizer, which is not stored

    @classmethod
    def of(
        cls,
        options: Options,
        function: TokenizerFunction | None = None,
        earlier_lemmas: Lemmas | None = None,
    ) -> Self:
        """The rules that the options and their files give. Automatic phrases are added later.

        `earlier_lemmas` is the table of a run that is being resumed.
        """
        rules = cls(
            name="custom" if function else options.tokenizer,
            keep_case=options.keep_case,
            numbers=options.numbers,
            hyphens=options.hyphens,
            strip_accents=options.strip_accents,
            segment=options.segment,
            turkish=options.turkish,
            letters=options.letters,
            elisions=options.elisions,
            version=options.rules,
            function=function,
        )
        if options.segment:
            _segments("")  # A missing extra is reported now, and not after a long read.
        # Each file's words are spelt by the rules so far, so the order matters.
        kept_words = []
        if options.keep_words:
            kept_words = _read_kept_words(rules, Path(options.keep_words))
            cut_words = [word for word in kept_words if rules.tokenizer.tokenize(word) != [word]]
            rules = replace(rules, kept=cut_words)
        if options.replace:
            rules = replace(rules, replacements=_read_replacements(rules, Path(options.replace)))
        if options.stop_words:
            rules = replace(rules, stop_words=read_stop_words(rules, Path(options.stop_words)))
        if earlier_lemmas:
            rules = replace(rules, lemmas=earlier_lemmas)
        elif options.lemmas:
            check_language(options.lemmas)
            rules = replace(rules, lemmas=Lemmas(options.lemmas, tuple(kept_words)))
        if options.phrases not in ("", "auto"):
            rules = _with_phrases(rules, Path(options.phrases))
        return rules

    def record(self) -> dict[str, Any] | None:
        """What a file stores of the rules: all that is not a default, or None if nothing is."""
        defaults = WordRules()
        changes = {}
        for rule in fields(self):
            value = getattr(self, rule.name)
            if rule.name not in ("function", "version") and value != getattr(defaults, rule.name):
                changes[rule.name] = value
        if not changes:
            return None
        if self.lemmas:
            changes["lemmas"] = self.lemmas.record()
        return {"name": self.name, "rules": self.version, **changes}

    @cached_property
    def tokenizer(self) -> Tokenizer:
        if self.name != "unicode":
            return Whitespace()
        return Unicode(self.keep_case, self.version, self.turkish, self.kept)

    @cached_property
    def cutter(self) -> Tokenizer:
        """The tokenizer that cuts a text. It leaves the capitals on if the lemmas need them."""
        if self.lemmas and self.lemmas.needs_capitals:
            return Unicode(True, self.version, self.turkish, self.kept)
        return self.tokenizer

    @cached_property
    def accents(self) -> regex.Pattern[str]:
        """The marks that --strip-accents takes off a word in NFD."""
        if self.version < 4:
            return regex.compile(_MARKS)
        return regex.compile(f"(?<![\u0400-\u052f])(?:{_MARKS})|{_CYRILLIC_ACCENTS}")

    @property
    def hyphen_marks(self) -> str:
        """The characters that --hyphens acts on."""
        return "-" if self.version < 4 else "-" + _MAQAF

    @property
    def mends_hyphens(self) -> bool:
        """Whether this version of the rules joins up a word that is hyphenated at a line's end."""
        return self.version > 1

    @cached_property
    def _stop_word_set(self) -> frozenset[str]:
        return frozenset(self.stop_words)

    @property
    def refines(self) -> bool:
        """Whether `refine` changes anything."""
        if self.strip_accents or self.segment or self.replacements or self.stop_words:
            return True
        if self.lemmas:
            return True
        return {self.numbers, self.hyphens, self.elisions, self.letters} != {"keep"}

    def refine(self, token: str) -> list[str]:
        """The words, perhaps none, that become of one of the `cutter`'s tokens."""
        if self.name not in ("unicode", "whitespace"):  # Such a token may hold spaces.
            return [] if token in self._stop_word_set else [token]
        if self.lemmas:
            return [word for form in self._forms(token) for word in self._words_of_form(form)]
        return self._refine_spelling(token)

    def _refine_spelling(self, token: str) -> list[str]:
        """What `refine` gives without --lemmas."""
        words = []
        for part in self._parts(token, self.strip_accents):
            for word in self.replacements.get(part, [part]):
                if not self._is_left_out(word):
                    words.append(word)
        return words

    def _parts(self, token: str, strip_accents: bool) -> list[str]:
        """The parts into which the rules cut a token, with their letters brought to one form."""
        # A step that splits the token puts spaces in it.
        if self.elisions != "keep" and "'" in token:
            token = ELISION.sub(r"\1 " if self.elisions == "split" else "", token)
        if self.letters != "keep":
            token = token.translate(str.maketrans(*LETTERS[self.letters]))
        if strip_accents:
            token = self._without_accents(token)
        if self.hyphens != "keep":
            for hyphen in self.hyphen_marks:
                token = token.replace(hyphen, " " if self.hyphens == "split" else "")
        if self.segment and _HAS_UNSPACED.search(token):
            token = " ".join(part for part in _segments(token) if any(map(str.isalnum, part)))
        return [part for part in token.split(" ") if part]

    def _without_accents(self, token: str) -> str:
        if token.isascii():
            return token
        unaccented = self.accents.sub("", unicodedata.normalize("NFD", token))
        return unicodedata.normalize("NFC", unaccented)

    def _is_left_out(self, word: str) -> bool:
        is_dropped_number = self.numbers == "drop" and _NUMBER.fullmatch(word)
        return bool(not word or word in self._stop_word_set or is_dropped_number)

    def tokenize(self, text: str) -> list[str]:
        """The words of a text, with phrases not yet joined."""
        tokens = self.function(text) if self.function else self.cutter.tokenize(text)
        if not self.refines:
            return list(tokens)
        return [word for token in tokens for word in self.refine(token)]

    def normalise(self, query: str) -> str:
        """The spelling that a word or phrase would have in the vocabulary.

        The query may be a part of a word, so it is never replaced by a lemma. `readings` does that.
        """
        spelling = self.tokenizer.normalise(query)
        words = spelling.split() if self.phrases else [spelling]
        if self.refines:
            refine = self._refine_spelling if self.lemmas else self.refine
            words = [word for token in words for word in refine(token)]
        joint = "_" if self.phrases else " "
        return joint.join(words)

    def joined_with(self, other: Self) -> Self | None:
        """Rules for the texts of both, or None if the two would cut some text differently.

        Rules that agree can differ only in the forms that their tables of lemmas have met.
        """
        if replace(self, lemmas=None) != replace(other, lemmas=None):
            return None
        if not (self.lemmas and other.lemmas):
            return self if self.lemmas == other.lemmas else None
        lemmas = self.lemmas.joined_with(other.lemmas)
        return replace(self, lemmas=lemmas) if lemmas else None

    # From tokens to forms, and from forms to lemmas

    def fold(self, form: str) -> str:
        """A form or a lemma without the capitals and accents that the vocabulary does not keep."""
        if self.cutter is not self.tokenizer:
            form = self.tokenizer.normalise(form)
        return self._without_accents(form) if self.strip_accents else form

    def _forms(self, token: str) -> list[str]:
        """The forms in one of the `cutter`'s tokens, once --replace has been applied."""
        forms = []
        for part in self._parts(token, strip_accents=False):
            new_words = self.replacements.get(self.fold(part))
            if new_words is None:
                forms.append(part)
            elif part[0].isupper() and not self.keep_case:  # a noun must keep its capital
                forms += [word.capitalize() for word in new_words]
            else:
                forms += new_words
        return forms

    def forms_in(self, tokens: Iterable[str]) -> list[str]:
        return [form for token in tokens for form in self._forms(token)]

    def _words_of_form(self, form: str) -> list[str]:
        """The form's folded lemma, or no word if the form or its lemma is to be left out."""
        assert self.lemmas
        word = self.fold(self.lemmas.lemma_of(form))
        if self._is_left_out(word) or self._is_left_out(self.fold(form)):
            return []
        return [word]

    def spellings_in(self, text: str) -> list[str]:
        """For each word that `tokenize` gives, its spelling before it became a lemma."""
        if not self.lemmas:
            return self.tokenize(text)
        forms = self.forms_in(self.cutter.tokenize(text))
        return [form for form in forms if self._words_of_form(form)]

    def with_lemmas_of(self, tokens: Iterable[str]) -> Self:
        """The rules whose table of lemmas also has the forms in these tokens of the `cutter`."""
        if not self.lemmas:
            return self
        kept_words = frozenset(self.lemmas.kept)

        def respell(form: str, answer: str) -> str:
            """The library's answer, as these rules would read it in a text."""
            if answer == form or self.tokenizer.normalise(form) in kept_words:
                return form
            words = self.forms_in(self.cutter.tokenize(answer))
            return words[0] if len(words) == 1 else form

        return replace(self, lemmas=self.lemmas.with_forms(self.forms_in(tokens), respell))

    def for_vocabulary(self, keys: Iterable[object]) -> Self:
        """The rules whose table of lemmas has only the forms that matter to a model's words.

        A model that is passed on should not name the rare words that it has left out.
        """
        if not self.lemmas:
            return self
        words = {*keys, *self.stop_words}
        for phrase in self.phrases:
            if "_".join(phrase) in words:
                words.update(phrase)
        forms = []
        for form in self.lemmas.table:
            # Without its entry, the form "found" in a new text would pass for the lemma "found".
            if self.fold(self.lemmas.lemma_of(form)) in words or self.fold(form) in words:
                forms.append(form)
        return replace(self, lemmas=self.lemmas.of_forms(forms))

    def describe_lemmas(self) -> dict[str, Any]:
        """The table for a user to read. `forms` has the forms that each lemma stands for."""
        assert self.lemmas
        gathered: dict[str, list[str]] = {}
        for form in self.lemmas.table:
            for word in self._words_of_form(form):
                gathered.setdefault(word, []).append(form)
        versions = list(self.lemmas.versions)
        return {"language": self.lemmas.language, "simplemma": versions, "forms": gathered}

    @cached_property
    def _forms_by_folded_spelling(self) -> dict[str, list[str]]:
        """The known forms that folding changes, such as {"kriege": ["Kriege"]}."""
        forms: dict[str, list[str]] = {}
        if self.lemmas and (self.strip_accents or self.cutter is not self.tokenizer):
            for form in self.lemmas.table:
                if self.fold(form) != form:
                    forms.setdefault(self.fold(form), []).append(form)
        return forms

    def lemmas_of_spelling(self, form: str) -> list[str]:
        """The words that the known forms of this spelling became, whatever their capitals.

        Under --strip-accents, their accents do not matter either. The form's own word comes first.
        """
        if not self.lemmas:
            return []
        folded = self.fold(form)
        variants = [form, folded, *self._forms_by_folded_spelling.get(folded, [])]
        known_forms = [variant for variant in variants if variant in self.lemmas.table]
        words = chain.from_iterable(map(self._words_of_form, known_forms))
        return list(dict.fromkeys(words))

    def readings(self, query: str) -> Iterator[str]:
        """The keys that a word or phrase may stand for under --lemmas, the likeliest first.

        Each of its words may be meant as a form, such as "found" of "find", or as a lemma.
        """
        if not self.lemmas:
            return
        spelling = self.cutter.normalise(query)
        tokens = spelling.replace("_", " ").split() if self.phrases else [spelling]
        choices = []  # for each form of the query, the words that it may stand for
        for form in self.forms_in(tokens):
            own_words = self._words_of_form(form)
            if own_words:
                words = [*own_words, *self.lemmas_of_spelling(form), self.fold(form)]
                choices.append(list(dict.fromkeys(words)))
        if len(choices) == 1 or (self.phrases and 1 < len(choices) <= LONGEST_PHRASE):
            yield from map("_".join, product(*choices))


_Rules = TypeVar("_Rules", bound=WordRules)


def _segments(token: str) -> list[str]:
    """The words that ICU's dictionaries find in a run of a script without spaces."""
    breakers = import_extra("icu4py.breakers", "segment", "Chinese, Japanese and Thai words")
    return list(breakers.WordBreaker(token, ""))


def _read_kept_words(rules: WordRules, path: Path) -> list[str]:
    """The distinct words of --keep-words, as the tokenizer spells them."""
    layout = (
        "Each line needs one word, such as C++ or .NET. To keep several words together, use "
        "--phrases."
    )
    words = [rules.tokenizer.normalise(word) for word in read_list(path, layout, _MOST_ON_A_LINE)]
    for word in words:
        if len(word.split()) != 1:
            raise RobustgramError(f"{path}: cannot use {word!r}. {layout}")
    return list(dict.fromkeys(words))


def read_stop_words(rules: WordRules, path: Path) -> list[str]:
    """The words of --stop-words, as these rules spell them, in alphabetical order."""
    layout = "Give a word on each line, or words separated by commas."
    lines = numbered_lines(path).values()
    if any(line.startswith("|") or " | " in line for line in lines):
        items = [line.partition("|")[0] for line in lines]  # Snowball's comments follow a bar.
    else:
        items = read_list(path, layout, _MOST_ON_A_LINE)
    if not rules.name:  # Without a tokenizer, an item is one token even if it holds spaces.
        return sorted(set(items))

    stop_words = set()
    for item in items:
        for word in item.split():
            tokens = rules.tokenize(word)
            # A word that the rules cut in two, such as "e.g.", must not stop its parts elsewhere.
            if len(tokens) == 1:
                stop_words.add(tokens[0])
    return sorted(stop_words)


def _read_replacements(rules: WordRules, path: Path) -> dict[str, list[str]]:
    """Each word of --replace with the words that replace it, as these rules spell them."""
    layout = "Each line needs a word and its replacement, separated by a tab, a comma or a space."
    replacements: dict[str, list[str]] = {}
    for number, (old, new) in read_groups(path, layout, sizes=range(2, 3)).items():
        old_words = rules.tokenize(old)
        new_words = rules.tokenize(new)
        if len(old_words) != 1:
            raise RobustgramError(f"{path}, line {number}: {old!r} is not one word. {layout}")
        word = old_words[0]
        if word in replacements and replacements[word] != new_words:
            raise RobustgramError(
                f"{path}, line {number}: {word!r} has another replacement on an earlier line. "
                "Remove one of the two lines."
            )
        replacements[word] = new_words
    return replacements


def _with_phrases(rules: _Rules, path: Path) -> _Rules:
    """The rules with the words of each phrase in the file of --phrases, as they spell them."""
    layout = f"Each line needs one phrase of 2 to {LONGEST_PHRASE} words."
    lines = read_groups(path, layout, sizes=range(1, LONGEST_PHRASE + 1))
    texts = {number: " ".join(cells).replace("_", " ") for number, cells in lines.items()}
    rules = rules.with_lemmas_of(rules.cutter.tokenize(" ".join(texts.values())))
    phrases = []
    for number, cells in lines.items():
        words = rules.tokenize(texts[number])
        if not 0 < len(words) <= LONGEST_PHRASE:
            raise RobustgramError(f"{path}, line {number}: cannot use {cells[0]!r}. {layout}")
        if len(words) > 1:  # One word is whole already.
            phrases.append(words)
    return replace(rules, phrases=phrases)
