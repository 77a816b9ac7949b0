"""Find where a token stands in the text as it was written."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import regex

from ...corpus.encoded import Corpus
from ...corpus.written import Written
from ...text.tokenizer import NOT_SPACE, with_kept_words, word_pattern
from ...text.word_rules import WordRules

# This matches what may be one token, such as "o’clock". It joins across more marks than the
# tokenizer does, and the tokenizer then decides how many tokens the match is. Invisible format
# characters count as letters here, and curly quotes and unusual hyphens as joiners.
_CANDIDATE = word_pattern(r"\p{Cf}", '\u2010\u2011\u2018\u2019\u00b4\u2e17"\u201c\u201d')

# The readers put these bytes, which UTF-8 never has, after a sentence and after a file or row.
END_OF_ITEM = b"\xff"
_MARKS_TO_SPACES = bytes.maketrans(b"\xfe" + END_OF_ITEM, b"  ")


def without_marks(text: bytes) -> bytes:
    """Written text with a space for each of the readers' marks, so that no byte moves."""
    return text.translate(_MARKS_TO_SPACES)


class Span(NamedTuple):
    start: int
    stop: int


class CachingTokenizer:
    """Cuts text into tokens by a corpus's rules. Each distinct string is tokenised only once."""

    def __init__(self, word_rules: WordRules) -> None:
        self._word_rules = word_rules
        self._tokens: dict[str, list[str]] = {}
        self._candidates = NOT_SPACE
        if word_rules.name == "unicode":
            self._candidates = regex.compile(with_kept_words(_CANDIDATE, word_rules.kept))

    def tokens(self, text: str) -> list[str]:
        if text not in self._tokens:
            self._tokens[text] = self._word_rules.tokenize(text)
        return self._tokens[text]

    def tokens_with_spans(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Each token of a text, with the characters at which it starts and stops."""
        for match in self._candidates.finditer(text):
            tokens = self.tokens(match[0])
            if len(tokens) == 1:
                yield tokens[0], match.start(), match.end()
                continue
            cursor = 0
            spellings = self._word_rules.spellings_in(match[0]) if tokens else []
            for token, spelling in zip(tokens, spellings, strict=True):
                position = match[0].lower().find(spelling.lower(), cursor)
                if position < 0:  # the rules have respelt the token, so it gets the whole match
                    yield token, match.start(), match.end()
                else:
                    cursor = position + len(spelling)
                    yield token, match.start() + position, match.start() + cursor


class TokenLocator:
    """Goes from token offsets to byte offsets.

    The written text has an anchor every so often, at which both offsets are known. A token is
    found by tokenising the text again from the anchor before it.
    """

    def __init__(self, corpus: Corpus, text: Written, tokenizer: CachingTokenizer) -> None:
        self._corpus = corpus
        self._text = text
        self._tokenizer = tokenizer
        # The words of each token that --phrases has joined.
        self._phrases = {"_".join(words): words for words in corpus.word_rules.phrases}

    def bytes_of(self, offset: int) -> Span:
        """The bytes of the token at `offset`."""
        text = self._text
        anchor = int(text.token_offsets.searchsorted(offset, "right")) - 1
        *earlier_ids, word_id = self._corpus.ids[text.token_offsets[anchor] : offset + 1].tolist()
        words = self._words_of(word_id)
        # Count how often the token's first word occurs between the anchor and the token.
        if self._phrases:
            n_earlier = sum(self._words_of(earlier).count(words[0]) for earlier in earlier_ids)
        else:
            n_earlier = earlier_ids.count(word_id)

        segment_start, segment_stop = text.byte_offsets[anchor : anchor + 2].tolist()
        segment = without_marks(text.between(segment_start, segment_stop)).decode()
        characters = self._find(segment, words, n_earlier)
        return Span(
            segment_start + len(segment[: characters.start].encode()),
            segment_start + len(segment[: characters.stop].encode()),
        )

    def _words_of(self, word_id: int) -> list[str]:
        """The words that a token is written as. Only a joined phrase has more than one."""
        key = str(self._corpus.keys[word_id])
        return list(self._phrases.get(key, [key]))

    def _find(self, segment: str, words: list[str], n_earlier: int) -> Span:
        """Where `words` stand in `segment`, in characters, or all of it if they are not found.

        The first `n_earlier` occurrences of the first word are skipped.
        """
        tokens = self._tokenizer.tokens_with_spans(segment)
        for token, start, stop in tokens:
            if token != words[0]:
                continue
            if n_earlier > 0:
                n_earlier -= 1
                continue
            later_stops = [later_stop for _, _, later_stop in islice(tokens, len(words) - 1)]
            return Span(start, max([stop, *later_stops]))
        return Span(0, len(segment.rstrip()))
