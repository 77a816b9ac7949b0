"""--lemmas gathers the forms of a word, and what is stored needs no library afterwards."""

import json
import pickle
import random
import sys
import warnings
from collections import Counter

import numpy as np
import pytest
import simplemma

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.formats import corpus_file, study_file, tensor_file
from robustgram.formats.output_kinds import CORPUS, MODEL, STUDY
from robustgram.model.vectors import vocabulary_of
from robustgram.runtime.errors import UnknownWordError, UsageError
from robustgram.text.lemmas import Lemmas
from robustgram.training import checkpoints

pytestmark = pytest.mark.filterwarnings("ignore::robustgram.RobustgramWarning")

TRAINING = {"method": "sg", "dim": 6, "epochs": 2, "sample": 0}
FRENCH = [
    "Les chevaux étaient libres, et l'homme aimait les libertés.",
    "Le cheval est libre; les hommes aiment la liberté d'autrefois.",
]
FORMS = {
    "en": "mice Mouse was Is founded found finds meetings meeting met king's well-known 1990s",
    "fr": "chevaux Cheval était SONT l'homme d'hommes libertés aimaient dit-il été peut-être",
    "de": "Macht macht Mächte Kriege Krieg kriegen Häuser Haus waren Reden reden Nord-Staaten",
    "ru": "людей Человек стали сталь мира мир зелёный зеленого есть ест кто-то",
}


def words_of(corpus):
    return [corpus.keys[word_id] for word_id in corpus.ids]


def random_documents(language, seed, n_documents=12):
    draw = random.Random(seed)
    forms = FORMS[language].split()
    return [" ".join(draw.choices(forms, k=40)) for _ in range(n_documents)]


def file_of(folder, text, name="list.txt"):
    (folder / name).write_text(text, "utf-8")
    return folder / name


@pytest.fixture(scope="module")
def french():
    return robustgram.train([*FRENCH * 20, "Les zèbres"], lemmas="fr", **TRAINING)


@pytest.fixture(params=["missing", "different"])
def change_library(request, monkeypatch):
    """A function that takes simplemma away, or makes it a version that gives other answers."""

    def change():
        if request.param == "missing":
            remove_library(monkeypatch)
        else:
            alter_library(monkeypatch)

    return change


def remove_library(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("simplemma")]:
        monkeypatch.setitem(sys.modules, name, None)


def alter_library(monkeypatch):
    monkeypatch.setattr(simplemma, "lemmatize", lambda word, _: word[:3])
    monkeypatch.setattr(simplemma, "__version__", "99.0")


# Reading


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("language", ["en", "fr", "ru"])
def test_each_token_becomes_the_librarys_lemma(encoded, language, seed):
    documents = random_documents(language, seed)
    expected = [
        word if word == "1990s" else simplemma.lemmatize(word, language).lower()
        for word in words_of(encoded(documents))
    ]
    corpus = encoded(documents, lemmas=language)
    assert words_of(corpus) == expected
    assert corpus.word_rules.tokenize(" ".join(documents)) == expected


def test_the_library_is_asked_once_about_each_form(encoded, monkeypatch):
    asked = Counter()
    monkeypatch.setattr(simplemma, "lemmatize", lambda word, _: asked.update([word]) or word)
    encoded(["Mice mice, «mice» ran"] * 5, lemmas="en")
    assert asked == {"mice": 1, "ran": 1}


def test_german_nouns_are_told_from_verbs_by_their_capitals(encoded):
    corpus = encoded(["Die Macht macht Kriege, und Häuser kriegen Reden reden"], lemmas="de")
    expected = "der macht machen krieg und haus kriegen rede reden"
    assert words_of(corpus) == expected.split()
    typed = ["Macht", "macht", "Kriege", "kriege", "häuser", "Reden", "reden"]
    found = [corpus.keys[corpus.vocabulary.find(word)] for word in typed]
    assert found == ["macht", "macht", "krieg", "krieg", "haus", "rede", "reden"]
    assert words_of(encoded(["KRIEG UND KRIEGE"], lemmas="de")) == ["krieg", "und", "krieg"]
    corpus = encoded(["Die Häuser USA"], lemmas="de", keep_case=True)
    assert words_of(corpus) == ["der", "Haus", "USA"]


def test_accents_are_stripped_after_the_lemma_is_found(encoded):
    corpus = encoded(["Ils étaient aimèrent"], lemmas="fr", strip_accents=True)
    assert words_of(corpus)[1:] == ["etre", "aimer"]
    assert corpus.vocabulary.find("etaient") == corpus.vocabulary.find("étaient") is not None


def test_replacements_apply_to_forms_and_to_their_lemmas(encoded, tmp_path):
    replacements = file_of(tmp_path, "shewed,showed\ncolour,color\ntis,it is")
    corpus = encoded(["Tis shewed colours colour"], lemmas="en", replace=replacements)
    assert words_of(corpus) == ["it", "be", "show", "color", "color"]
    replacements = file_of(tmp_path, "kryege,kriege")
    assert words_of(encoded(["Kryege"], lemmas="de", replace=replacements)) == ["krieg"]


def test_a_stop_word_may_be_a_form_or_a_lemma(encoded, tmp_path):
    stop_words = file_of(tmp_path, "be\nmice")
    corpus = encoded(["mice were mouse is cats"], lemmas="en", stop_words=stop_words)
    assert words_of(corpus) == ["mouse", "cat"]


def test_phrases_are_joined_from_lemmas(encoded, tmp_path):
    phrases = file_of(tmp_path, "human rights")
    corpus = encoded(["Human rights are a human right"], lemmas="en", phrases=phrases)
    assert words_of(corpus) == ["human_right", "be", "a", "human_right"]
    for typed in ("human rights", "Human_Rights", "human right"):
        assert corpus.keys[corpus.vocabulary.find(typed)] == "human_right"


def test_kept_words_are_their_own_lemmas(encoded, tmp_path):
    kept = file_of(tmp_path, "Rights\nC++")
    corpus = encoded(["rights right cats C++"], lemmas="en", keep_words=kept)
    assert words_of(corpus) == ["rights", "right", "cat", "c++"]


def test_a_lemma_that_is_also_a_form_finds_itself_and_has_a_warning(encoded):
    corpus = encoded(["founded found finds cats cat"], lemmas="en")
    vocabulary = corpus.vocabulary
    assert words_of(corpus) == ["found", "find", "find", "cat", "cat"]
    assert [corpus.keys[vocabulary.find(word)] for word in ("found", "Found")] == ["found"] * 2
    assert [corpus.keys[word_id] for word_id in vocabulary.find_lemmas("found")] == [
        "find",
        "found",
    ]
    with pytest.warns(RobustgramWarning, match=r'form of \'find\'.*"found\|find"'):
        vocabulary.warn_if_counted_elsewhere(vocabulary.find_texts(["cat", "found"]))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        vocabulary.warn_if_counted_elsewhere(vocabulary.find_texts(["cat", "found", "find"]))


def test_a_column_of_lemmas_is_read_as_it_is_and_not_looked_up_unasked(encoded, tmp_path):
    rows = "1\tfounded\tfound\tVERB\t_\t_\t0\troot\t_\t_\n\n"
    treebank = file_of(tmp_path, rows, "a.conllu")
    assert words_of(encoded(treebank, column="lemma")) == ["found"]
    with pytest.warns(RobustgramWarning, match="looks those up again"):
        encoded(treebank, column="lemma", lemmas="en")


def test_bad_requests_say_what_to_do(encoded, monkeypatch):
    with pytest.raises(UsageError, match=r"'French'.* de \(German\), .* fr \(French\)"):
        encoded(FRENCH, lemmas="French")
    with pytest.raises(UsageError, match="--lemmas"):
        encoded([["les", "chevaux"]], lemmas="fr")
    with pytest.raises(UsageError, match="--lemmas"):
        encoded(FRENCH, lemmas="fr", tokenizer="whitespace")
    with pytest.raises(UsageError, match="--lemmas"):
        robustgram.train(FRENCH, lemmas="fr", tokenizer=str.split)
    with pytest.raises(RobustgramError, match="table of lemmas"):
        Lemmas("fr", packed_table="AAAA").lemma_of("est")
    remove_library(monkeypatch)
    with pytest.raises(RobustgramError, match=r"need simplemma\. .*pip install"):
        encoded(FRENCH, lemmas="fr")


# Models


def test_a_model_answers_alike_whatever_library_there_is(french, change_library, tmp_path):
    french.save(tmp_path / "a.model")
    pickled = pickle.dumps(french)
    pairs = file_of(tmp_path, "chevaux,libres,1\nhommes,libertés,2\nétaient,aimait,3")
    expected = french.encode("cheval être libre")
    change_library()
    for model in (robustgram.load(tmp_path / "a.model"), pickle.loads(pickled)):
        assert np.array_equal(model["Chevaux"], model["cheval"])
        assert np.array_equal(model.encode("Chevaux étaient libres, seraient"), expected)
        assert robustgram.evaluate(model, pairs).covered == 3
        with pytest.raises(UnknownWordError, match="dictionary form"):
            model["seraient"]  # a form of être that the texts never had


def test_a_model_lists_the_forms_of_its_words_and_of_no_others(french):
    lemmas = french.info()["tokenizer"]["lemmas"]
    assert lemmas["forms"]["cheval"] == ["cheval", "chevaux"]
    assert lemmas["simplemma"] == [simplemma.__version__]
    assert set(lemmas["forms"]) == set(french.index_to_key)
    assert "zèbres" not in vocabulary_of(french).word_rules.lemmas.table
    assert french.options["lemmas"] == "fr"


def test_an_update_keeps_the_old_forms_and_looks_up_only_new_ones(french, monkeypatch):
    new_text = ["chevaux seraient oiseaux"] * 10
    updated = robustgram.update(french, new_text)
    assert set(updated.index_to_key) - set(french.index_to_key) == {"oiseau"}
    assert np.array_equal(updated["seraient"], updated["étaient"])
    with pytest.raises(UsageError, match="cannot change --lemmas"):
        robustgram.update(french, new_text, lemmas="it")

    versions = [simplemma.__version__, "99.0"]
    alter_library(monkeypatch)
    updated = robustgram.update(french, new_text)
    assert set(updated.index_to_key) - set(french.index_to_key) == {"ser", "ois"}
    assert updated.info()["tokenizer"]["lemmas"]["simplemma"] == versions


def test_an_update_takes_an_encoded_corpus_only_if_its_lemmas_agree(french, tmp_path, monkeypatch):
    new_text = ["chevaux seraient oiseaux"] * 10
    robustgram.encode(new_text, tmp_path / "same.corpus", lemmas="fr")
    robustgram.encode(new_text, tmp_path / "plain.corpus")
    alter_library(monkeypatch)
    robustgram.encode(new_text, tmp_path / "other.corpus", lemmas="fr")
    updated = robustgram.update(french, tmp_path / "same.corpus")
    assert "oiseaux" in updated
    assert "libertés" in updated
    for name in ("plain.corpus", "other.corpus"):
        with pytest.raises(UsageError, match="not cut into words"):
            robustgram.update(french, tmp_path / name)


def test_an_encoded_corpus_trains_as_its_text_does(change_library, tmp_path):
    robustgram.encode(FRENCH * 20, tmp_path / "a.corpus", lemmas="fr")
    expected = robustgram.train(FRENCH * 20, lemmas="fr", **TRAINING)
    change_library()
    model = robustgram.train(tmp_path / "a.corpus", lemmas="fr", **TRAINING)
    assert np.array_equal(model["chevaux"], expected["cheval"])
    with pytest.raises(UsageError, match="--lemmas cannot change"):
        robustgram.train(tmp_path / "a.corpus", lemmas="it")


@pytest.mark.parametrize("method", ["sg", "rg"])
def test_a_run_resumes_with_the_lemmas_that_it_began_with(
    method, change_library, tmp_path, monkeypatch
):
    options = {**TRAINING, "method": method, "lemmas": "fr", "checkpoint": tmp_path / "state"}
    expected = robustgram.train(FRENCH * 20, **options)
    save = checkpoints.Checkpoint.save

    def save_and_stop(checkpointer, state):
        save(checkpointer, state)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoints.Checkpoint, "due", lambda _: True)
        patch.setattr(checkpoints.Checkpoint, "save", save_and_stop)
        robustgram.train(FRENCH * 20, **options)
    change_library()
    resumed = robustgram.train(FRENCH * 20, resume=True, **options)
    assert np.array_equal(resumed["chevaux"], expected["cheval"])


def test_a_vectorizer_gives_forms_the_vector_of_their_lemma():
    vectorizer = robustgram.Vectorizer(lemmas="fr", **TRAINING).fit(FRENCH * 20)
    plural, singular = vectorizer.transform(["chevaux libres", "cheval libre"])
    assert plural.any()
    assert np.array_equal(plural, singular)


def test_an_export_has_lemmas_and_model2vec_warns_of_them(french, tmp_path):
    french.export(tmp_path / "a.txt")
    assert robustgram.load(tmp_path / "a.txt").index_to_key == french.index_to_key
    with pytest.warns(RobustgramWarning, match="robustgram tokens"):
        french.export(tmp_path / "folder", "model2vec")


@pytest.mark.parametrize(("lemmas", "step"), [(None, 0), ("fr", 1)])
def test_only_files_with_lemmas_need_the_newer_format(lemmas, step, tmp_path):
    texts = FRENCH * 20
    robustgram.train(texts, lemmas=lemmas, **TRAINING).save(tmp_path / "a.model")
    robustgram.encode(texts, tmp_path / "a.corpus", lemmas=lemmas)
    robustgram.study(random_documents("fr", 0), tmp_path / "a.study", lemmas=lemmas, **TRAINING)
    for name, kind, older in (
        ("a.model", MODEL, 1),
        ("a.corpus", CORPUS, 1),
        ("a.study", STUDY, 2),
    ):
        tensor_file.read(tmp_path / name, kind.record_key, older + step, mmap=False)
        with pytest.raises(RobustgramError, match="later release"):
            tensor_file.read(tmp_path / name, kind.record_key, older + step - 1, mmap=False)


# Studies


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("language", FORMS)
@pytest.mark.parametrize("options", [{}, {"strip_accents": True}])
def test_passages_show_every_form_as_it_was_written(language, options, seed, tmp_path, monkeypatch):
    documents = random_documents(language, seed)
    path = tmp_path / "a.study"
    robustgram.study(documents, path, lemmas=language, **options, **TRAINING)
    remove_library(monkeypatch)
    study = robustgram.Study(path)
    matches = Counter()
    for lemma in study.info()["lemmas"]["forms"]:
        matches.update(passage.match for passage in study.concordance(lemma, top=1000))
    assert matches == Counter(" ".join(documents).split())


def test_a_match_inside_a_split_word_is_the_whole_form():
    texts = ["Ils parlent d'hommes anglo-saxons qu'étaient"]
    options = {"lemmas": "fr", "elisions": "split", "hyphens": "split"}
    for word, written in (("homme", "hommes"), ("saxon", "saxons"), ("être", "étaient")):
        assert [row.match for row in robustgram.concordance(texts, word, **options)] == [written]


def test_phrases_and_patterns_go_by_lemmas():
    texts = ["The kettles boiled, a kettle boils, and mice were boiling."]

    def matches(query):
        return [row.match for row in robustgram.concordance(texts, query, lemmas="en")]

    assert matches("kettles boiled") == matches("kettle boil") == ["kettles boiled", "kettle boils"]
    assert matches("mous*") == ["mice"]
    with pytest.raises(UnknownWordError):
        matches("boiled*")


def test_a_word_that_is_both_a_lemma_and_a_form_is_found_in_phrases_and_warns_alone():
    texts = ["They found gold, and founded towns. He finds gold."]

    def matches(query):
        return [row.match for row in robustgram.concordance(texts, query, lemmas="en")]

    assert matches("found gold") == ["found gold", "finds gold"]
    assert matches("found towns") == ["founded towns"]
    with pytest.warns(RobustgramWarning, match="form of 'find'"):
        assert matches("found") == ["founded"]
    assert matches("found|find") == ["found", "founded", "finds"]
    passages = robustgram.concordance(["Die Macht macht frei."], "macht frei", lemmas="de")
    assert [passage.match for passage in passages] == ["macht frei"]

    sides = random_documents("en", 0, 40), random_documents("en", 1, 40)
    with pytest.warns(RobustgramWarning, match="form of 'find'"):
        robustgram.compare(*sides, words=["found"], lemmas="en", **TRAINING)


def test_two_corpora_share_one_table():
    first = [text + " cat" for text in random_documents("en", 0, 40)]
    second = [text + " cats" for text in random_documents("en", 1, 40)]
    result = robustgram.compare(first, second, words=["cats"], lemmas="en", **TRAINING)
    assert [row.word for row in result] == ["cat"]


# Sharing


def stored_forms(path):
    """Every form in every table of a stored file."""
    if study_file.is_study(path):
        file = study_file.StudyFile(path)
        rules = [
            file.corpus(False).word_rules,
            vocabulary_of(robustgram.Study(path).model).word_rules,
        ]
    elif corpus_file.is_encoded_corpus(path):
        rules = [corpus_file.read(path)[0].word_rules]
    else:
        rules = [vocabulary_of(robustgram.load(path)).word_rules]
    return {form for rule in rules if rule.lemmas for form in rule.lemmas.table}


def letters(folder, seed):
    """A table in which only the closed letters have "geese", though the open ones have "goose"."""
    draw = random.Random(seed)
    rows = []
    for number, text in enumerate(random_documents("en", seed, 100)):
        side = "ab"[number % 2]
        if draw.random() < 0.3:
            rows.append({"side": side, "access": "closed", "text": f"{text} geese zanzibars"})
        else:
            rows.append({"side": side, "access": "open", "text": f"{text} goose"})
    return file_of(folder, "\n".join(map(json.dumps, rows)), "letters.jsonl")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_no_form_of_an_excluded_document_is_passed_on(seed, tmp_path):
    table = letters(tmp_path, seed)
    where = {"where": "access=open"}
    whole_path = tmp_path / "whole.study"
    whole = robustgram.study(table, whole_path, lemmas="en", **TRAINING)
    assert {"geese", "zanzibars"} <= stored_forms(whole_path)

    out = tmp_path / "out"
    out.mkdir()
    robustgram.study(table, out / "texts.study", lemmas="en", **where, **TRAINING)
    robustgram.study(whole_path, out / "study.study", **where)
    robustgram.study(whole_path, out / "tokens.study", tokens_only=True, **where)
    robustgram.Study(whole, **where).save(out / "saved.study")
    robustgram.Study(whole, dim=4, **where).model.save(out / "retrained.model")
    robustgram.study(table, out / "given.study", model=whole.model, lemmas="en", **where)
    robustgram.study(table, out / "forms.study", model=whole.model, **where)
    robustgram.encode(whole_path, out / "part.corpus", **where)
    robustgram.train(whole_path, **where, **TRAINING).save(out / "file.model")
    robustgram.train(robustgram.Study(whole, **where), **TRAINING).save(out / "part.model")
    other = robustgram.train(["mice and cats"] * 9, lemmas="en", **TRAINING)
    robustgram.update(other, whole_path, **where).save(out / "updated.model")
    for path in out.iterdir():
        forms = stored_forms(path)
        assert {"mice", "goose"} <= forms, path
        assert not {"geese", "zanzibars"} & forms, path

    whole.report(tmp_path / "page.html", by="side", passages=True, words=["goose"], **where)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert ("goose" in page, "geese" in page, "zanzibar" in page) == (True, False, False)


def test_a_part_of_a_study_without_text_is_asked_by_forms_but_passes_none_on(tmp_path):
    path = tmp_path / "whole.study"
    robustgram.study(letters(tmp_path, 0), path, lemmas="en", tokens_only=True, **TRAINING)
    assert robustgram.concordance(path, "mice", where="access=open")
    with pytest.warns(RobustgramWarning, match="know only the lemmas"):
        robustgram.study(path, tmp_path / "part.study", where="access=open")
    assert stored_forms(tmp_path / "part.study") == set()
    assert robustgram.concordance(tmp_path / "part.study", "mouse")


# The command


def test_the_commands_take_the_flag(command, tmp_path):
    text = file_of(tmp_path, "\n".join(random_documents("fr", 0)), "a.txt")
    assert "chevaux" not in command("tokens", text, "--lemmas", "fr").stdout
    assert "fr (French)" in command("tokens", text, "--lemmas", "xx", status=2).stderr
    for maker, name in (("train", "a.model"), ("study", "a.study")):
        command(maker, text, "--lemmas", "fr", "--dim", "4", "-o", tmp_path / name)
        assert f"simplemma {simplemma.__version__}" in command("info", tmp_path / name).stdout
    assert "homme" in command("similar", tmp_path / "a.model", "chevaux").stdout
