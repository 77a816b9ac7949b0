import unicodedata

import pytest

from robustgram.text.tokenizer import Unicode, Whitespace

CASES = {
    "The King's (old) hat.": "the king's old hat",
    "don't don’t donʼt 'quoted' ‘too’": "don't don't don't quoted too",
    "ﬁnal Congreſs ＡＢＣ１": "final congress abc1",
    "co\u00adoperate zero\u200bwidth \ufeffmark auf\u200clage": "cooperate zerowidth mark auflage",
    "no\u00a0break thin\u2009space": "no break thin space",
    "हिन्दी भाषा। עִבְרִית צה״ל": "हिन्दी भाषा עִבְרִית צה״ל",
    "می\u200cخواهم كتـــاب": "می\u200cخواهم كتاب",
    "Yorùbá Ọ̀yọ́ kʷa": "yorùbá ọ̀yọ́ kʷa",
    "İstanbul ΟΔΟΣ.Α Straße": "istanbul οδος α straße",
    "Anglo-Saxon non\u2011stop this--that a—b -ing": "anglo-saxon non-stop this that a b ing",
    "3.14 1,000 end.Start 1990, new_york _italic_": "3.14 1,000 end start 1990 new_york italic",
    "ภาษา\u200bไทย col·lecció Windows™": "ภาษา ไทย col·lecció windows",
}


@pytest.mark.parametrize(("text", "expected"), CASES.items())
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_words_are_found_and_folded(text, expected, form):
    tokens = Unicode().tokenize(unicodedata.normalize(form, text))
    assert tokens == unicodedata.normalize("NFC", expected).split(" ")
    assert [Unicode().normalise(token) for token in tokens] == tokens


def test_folding_a_query_never_makes_it_another_word():
    assert Unicode().normalise("Don’t") == "don't"
    assert Unicode().normalise("C++") == "c++"


def test_whitespace_changes_nothing_else():
    tokens = Whitespace().tokenize("The\tKing,\x0bno\u00a0break\x1cﬁ  e\u0301\r\n")
    assert tokens == ["The", "King,", "no\u00a0break\x1cﬁ", "e\u0301"]
