"""Other tools' formats, against the tools themselves where they can be installed."""

import gzip
import json
import os
import pickle
import random
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas
import pytest
from gensim.models import KeyedVectors
from gensim.scripts.word2vec2tensor import word2vec2tensor
from model2vec import StaticModel
from tokenizers import Tokenizer

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.formats import exports
from robustgram.text.word_rules import WordRules

CASES = Path(__file__).parents[1] / "cases"
READ = [format for format in exports.FORMATS if format != "model2vec"]


def write(path, keys, vectors, format=None, raw=False):
    exports.write(path, keys, np.asarray(vectors, "f"), WordRules(), format, raw)


def drawn(seed, letters="aé😀\u00a0\u2028%=1"):
    draw, numbers = random.Random(seed), np.random.default_rng(seed)
    words = ("".join(draw.choices(letters, k=draw.randint(1, 6))) for _ in range(40))
    keys = [word for word in dict.fromkeys(words) if word.strip()][: draw.choice([1, 2, 40])]
    shape = len(keys), draw.choice([2, 3, 20])
    return keys, (numbers.normal(size=shape) * 10.0 ** numbers.integers(-20, 5, shape)).astype("f")


@pytest.fixture
def load(tmp_path):
    def load(content, name="v"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        model = robustgram.load(tmp_path / name)
        return dict(zip(model, model.vectors.tolist(), strict=True))

    return load


def floats(*values):
    return np.array(values, "<f4").tobytes()


@pytest.mark.parametrize("format", READ[:3])
@pytest.mark.parametrize("seed", range(8))
def test_gensim_and_we_read_each_other(tmp_path, format, seed):
    (keys, vectors), binary = drawn(seed), format.endswith("binary")
    write(tmp_path / "v", keys, vectors, format)
    read = KeyedVectors.load_word2vec_format(
        tmp_path / "v", binary=binary, no_header=format == "glove"
    )
    assert read.index_to_key == keys
    assert (read.vectors == vectors).all()
    read.save_word2vec_format(tmp_path / "g.gz", binary=binary, write_header=format != "glove")
    back = robustgram.load(tmp_path / "g.gz")
    assert back.index_to_key == keys
    assert (back.vectors == vectors).all()


@pytest.mark.parametrize("format", READ)
@pytest.mark.parametrize("seed", range(30))
def test_a_round_trip_changes_nothing(tmp_path, format, seed):
    keys, vectors = drawn(seed, "a1.,;'\"=-#é" + " " * (format in ("csv", "projector")))
    path = tmp_path / ("v", "v.xz")[seed % 2]
    write(path, keys, vectors, format)
    back = robustgram.load(path)
    assert back.index_to_key == keys
    assert (back.vectors == vectors).all()


@pytest.mark.parametrize("name", ["v.bin", "v.csv", "v.tsv", "v.txt"])
def test_the_name_chooses_the_format(model, tmp_path, name):
    model.export(tmp_path / name)
    format = {"bin": "word2vec-binary", "csv": "csv", "tsv": "projector", "txt": "word2vec"}[
        name[2:]
    ]
    assert f"in {format} format" in robustgram.load(tmp_path / name).info()["corpus"]["name"]


@pytest.mark.parametrize(
    "content",
    [
        "2 2\nnew york 1 2 \nroute\u00a066 3 4 \n",
        "\ufeff2 2\r\nnew york 1.0 2e0\r\n\r\nroute\u00a066\t3\t4",
        "2 2\nnew york 1 2\nroute\u00a066 3 4\n".encode("utf-16"),
        "new york 1 2\nroute\u00a066 3 4\n",
        "word;a;b\nnew york;1,0;2\nroute\u00a066;3;4,0\n",
        "word,a,b,\nnew york,1,2,\nroute\u00a066,3,4,\n",
        "word\ta\tb\nnew york\t1\t2\nroute\u00a066\t3\t4\n",
        ',0,1\n"new york",1,2\nroute\u00a066,3,4\n',
    ],
)
def test_text_as_it_is_found(load, content):
    assert load(content) == {"new york": [1, 2], "route\u00a066": [3, 4]}


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_records_with_cut_characters(load, end):
    records = b"caf\xc3 " + floats(1, 2) + end + "né ".encode() + floats(3, 4) + end
    with pytest.warns(RobustgramWarning, match="an incomplete character.*'caf'"):
        assert load(b"2 2\n" + records) == {"caf": [1, 2], "né": [3, 4]}


def test_the_first_of_a_repeated_word_stays(load):
    with pytest.warns(RobustgramWarning, match="repeats 1 word.*'a'"):
        assert load("3 1\na 1\nb 2\na 3\n") == {"a": [1], "b": [2]}


def test_gloves_header_does_not_count_its_last_row(load):
    assert load("1 2\na 1 2\n<unk> 3 4\n") == {"a": [1, 2], "<unk>": [3, 4]}


def test_the_projectors_labels(load, model, tmp_path):
    (tmp_path / "metadata.tsv").write_text("word\tcount\na\t9\n\t8\nc\t7\n")
    assert load("1.5\t2\n3\t4\n5\t6\n", "vectors.tsv") == {"a": [1.5, 2], "": [3, 4], "c": [5, 6]}
    (tmp_path / "metadata.tsv").write_text("word\na\nb\n")
    with pytest.raises(RobustgramError, match="3 labels for 2 vectors"):
        load("1.5\t2\n3\t4\n", "vectors.tsv")
    model.export(tmp_path / "w")
    word2vec2tensor(str(tmp_path / "w"), str(tmp_path / "g"))
    assert robustgram.load(tmp_path / "g_tensor.tsv").index_to_key == model.index_to_key


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3 2\na 1 2\nb 3 4\n", "promises 3 words, but the file holds 2"),
        ("1 2\na 1 2\nb 3 4\n", "promises 1 word, but the file holds 2"),
        ("2 2\na 1 2\nb 3\n", "line 3: 'b 3' is not a word and 2 finite"),
        ("2 2\na 1 2\nb 0.5 3 4\n", "line 3"),
        ("2 2\na 1 2\nb nan 4\n", "line 3"),
        ("2 2\na 1 2\nb 1e99 4\n", "line 3"),
        ("a 1 2\nb 3 4\nc 5 6\nd 7\n", "line 4"),
        ("word,a,b\nx,1,2\ny,,4\n", "line 3"),
        (b"2 2\na " + floats(1, 2) + b"b " + floats(3), "holds 1 and a broken one"),
        (b"1 2\na " + floats(1, np.inf), "word 1: not all its numbers are finite"),
        (b"1 2\nna\xefve 1 2\n", "word 1.*not UTF-8"),
        ('"word,d1\ncat,1\n', "no column of numbers"),
        ("d1,d2\n0.11,0.5\n-0.25,1\n", "no column of words"),
        ("0.5\t2\n", "numbers but no words"),
        ("Call me Ishmael.\n", "nor a file of vectors"),
        ("", "nor a file of vectors"),
        (pickle.dumps([1]), "pickle.*save_word2vec_format"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", r"fastText.*\.vec"),
    ],
)
def test_a_damaged_file_is_placed(load, content, message):
    with pytest.raises(RobustgramError, match=message):
        load(content)


@pytest.mark.parametrize("content", ["\x0c1", "1\x0b\n", "\u20280.5\n"])
def test_a_number_that_touches_unusual_white_space_is_no_vector(load, content):
    with pytest.raises(RobustgramError, match="nor a file of vectors"):
        load(content)


def test_a_lone_word_may_be_unusual_white_space(load):
    assert load("\u00a0\t0.5\t2\n") == {"\u00a0": [0.5, 2]}


@pytest.mark.filterwarnings("error::robustgram.RobustgramWarning")
@pytest.mark.parametrize("blank_row", [" , ,", "\x0c,\u00a0,"])
def test_a_row_of_white_space_above_a_table_is_no_title(load, blank_row):
    assert load(f"{blank_row}\nword,a,b\ncat,0.5,2\n") == {"cat": [0.5, 2]}


@pytest.mark.parametrize("header", ["90000000 300", "999999999999 300", "5 99999999"])
@pytest.mark.parametrize("name", ["v", "v.gz"])
def test_a_header_cannot_claim_memory(load, header, name):
    content = header.encode() + b"\na " + floats(*[1] * 300)
    tracemalloc.start()
    with pytest.raises(RobustgramError, match="line 1: the header"):
        load(gzip.compress(content) if name == "v.gz" else content, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7


def test_white_space_in_a_word_is_rewritten_with_a_notice_unless_it_would_clash(tmp_path):
    with pytest.warns(RobustgramWarning, match="new_york"):
        write(tmp_path / "v", ["new york", "a\nb"], np.ones((2, 1)))
    with pytest.raises(RobustgramError, match="another word already"):
        write(tmp_path / "v", ["new york", "new_york"], np.ones((2, 1)))
    assert (tmp_path / "v").read_text() == "2 1\nnew_york 1\na_b 1\n"


@pytest.mark.parametrize(("raw", "words"), [(False, ["'=1+1", "'-ing"]), (True, ["=1+1", "-ing"])])
def test_csv_is_safe_in_a_spreadsheet_unless_raw(tmp_path, raw, words):
    write(tmp_path / "v.csv", ["=1+1", "-ing"], [[-1], [2]], raw=raw)
    assert pandas.read_csv(tmp_path / "v.csv").to_dict("list") == {"word": words, "d1": [-1, 2]}


@pytest.mark.parametrize("options", [{}, {"strip_accents": True}, {"tokenizer": "whitespace"}])
def test_model2vec_encodes_a_sentence_as_we_do(corpus_file, tmp_path, options):
    model = robustgram.train(corpus_file, dim=8, epochs=1, **options)
    model.export(tmp_path / "folder", "model2vec")
    sentence = "The KING’s cat, a Dog and a Cafe\u0301 by the lake queen"
    found = StaticModel.from_pretrained(str(tmp_path / "folder")).encode([sentence])
    np.testing.assert_allclose(found[0], model.encode(sentence, smoothing=None), atol=1e-6)
    assert json.loads((tmp_path / "folder/modules.json").read_text())[0]["path"] == "."


def test_commands_take_another_tools_vectors(command, corpus_file, tmp_path):
    (tmp_path / "v").write_text("Cat 1 0\ndog 1 0.1\nking 0 1\n")
    assert command("similar", tmp_path / "v", "Cat").stdout.split()[2] == "dog"
    command("similar", tmp_path / "v", "cat", status=1)  # they are never folded
    assert "glove format" in command("info", tmp_path / "v").stdout
    done = command("train", corpus_file, "--init", tmp_path / "v", "-o", tmp_path / "m")
    assert "has 3 of the 18 words" in done.stderr


FOUR = robustgram.load(CASES / "v.vec").to_pandas().rename_axis(None)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", [*(p.name for p in CASES.glob("r-write-table*")), "pandas-index.csv", "v.vec.zip"]
)
def test_files_from_r_pandas_and_zip(name):
    assert robustgram.load(CASES / name).to_pandas().rename_axis(None).equals(FOUR)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
@pytest.mark.parametrize("quoting", [0, 2])
@pytest.mark.parametrize(
    "how", ["index", "no header", "R", "R with words", "column", "both", "last column"]
)
def test_each_layout_of_a_data_frame(load, separator, quoting, how):
    frame, named = FOUR.astype(float), FOUR.astype(float).add_prefix("V")
    frame, options = {
        "index": (frame, {}),
        "no header": (frame, {"header": False}),
        "R": (named, {"index_label": False}),
        "R with words": (named.reset_index(names="w"), {"index_label": False}),
        "column": (frame.reset_index(names="word"), {"index": False}),
        "both": (frame.reset_index(names="word"), {}),
        "last column": (named.assign(word=frame.index), {"index": False}),
    }[how]
    text = frame.to_csv(sep=separator, quoting=quoting, **options)
    assert load(text) == dict(zip(FOUR.index, FOUR.to_numpy().tolist(), strict=True))


def test_the_rarer_forms_of_tables(load):
    assert load('"a \\"b\\"" 1 2\n"c" 3 4\n') == {'a "b"': [1, 2], "c": [3, 4]}
    assert load("V1 V2\na 0,5 1,5\nb 0,25 2\n") == {"a": [0.5, 1.5], "b": [0.25, 2]}
    with pytest.warns(RobustgramWarning, match="row of 'name' for a header"):
        assert load("name,1,2\na,0.5,1\n") == {"a": [0.5, 1]}
    assert load('"a" 1 2\nc 3 4\n') == {'"a"': [1, 2], "c": [3, 4]}
    with pytest.warns(RobustgramWarning, match="left out the columns 'count'"):
        assert load("word,count,d1,d2\na,90,1,2\n") == {"a": [1, 2]}


def test_an_archive_of_several_files_asks_which(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        for name in ("README.txt", "a.vec", "b.vec"):
            archive.writestr(name, "x 1 2\n")
    with pytest.raises(RobustgramError, match=r"holds 'a.vec', 'b.vec'\. Unpack"):
        robustgram.load(tmp_path / "v.zip")


def test_a_few_bad_words_are_left_out_but_many_are_an_error(load):
    with pytest.warns(RobustgramWarning, match="left out 1 word.*word 2"):
        assert list(robustgram.load(CASES / "one-bad-word.vec")) == ["mill", "pond"]
    with pytest.warns(RobustgramWarning, match="left out 2 words"):
        assert load(b"3 1\ncaf\xc3 1\n\xc3 2\ncaf 3\n") == {"caf": [3]}
    with pytest.raises(RobustgramError, match=r"word 2.*not UTF-8"):
        load(b"a 1\n" + b"".join(b"na\xefve%d 1\n" % n for n in range(11)))


@pytest.mark.parametrize("name", ["fasttext.bin", "fasttext.bin.gz", "saved"])
def test_fasttexts_model_gives_fasttexts_vectors(tmp_path, name):
    """fastText 0.9.2 made the file, with n-grams of 1 to 4, and gave these vectors for it."""
    content = (CASES / "fasttext.bin").read_bytes()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    if name == "saved":
        robustgram.load(tmp_path / name).save(tmp_path / "saved.model")
        name = "saved.model"
    model = robustgram.load(tmp_path / name)
    expected = json.loads((CASES / "fasttext.json").read_text("utf-8"))
    assert (len(model), model.get_vecattr("mill", "count")) == (6, 40)
    for word, vector in expected.items():
        np.testing.assert_allclose(model.get_vector(word), vector, atol=1e-6)


def test_a_cut_fasttext_model_is_refused(load):
    content = (CASES / "fasttext.bin").read_bytes()
    for size in range(4, len(content) - 100, 13):
        with pytest.raises(RobustgramError, match="fastText model that is cut short"):
            load(content[:size])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"keep_case": True, "hyphens": "join"},
        {"strip_accents": True, "hyphens": "split"},
        {"tokenizer": "whitespace"},
    ],
    ids=str,
)
def test_model2vec_finds_the_tokens_that_we_do(tmp_path, options):
    draw = random.Random(0)
    parts = [*"aSé ſﬁＡ𝐛²™İΟΣς-‑'’ʼ,7中\u00ad\u200b\u200c\u00a0", "e\u0301", "ب\u064e", "بـ", " "]
    texts = ["".join(draw.choices(parts, k=12)) for _ in range(400)]
    model = robustgram.train(texts, method="sg", dim=2, epochs=1, min_count=1, **options)
    model.export(tmp_path / "folder", "model2vec")
    theirs = Tokenizer.from_file(str(tmp_path / "folder/tokenizer.json"))
    ours = model._vocabulary.word_rules.tokenize
    assert [theirs.encode(text).tokens for text in texts] == list(map(ours, texts))


def test_model2vec_reads_a_long_text_to_its_end(model, tmp_path):
    model.export(tmp_path / "folder", "model2vec")
    text = "cat " * 600 + "king " * 600
    found = StaticModel.from_pretrained(str(tmp_path / "folder")).encode([text])
    np.testing.assert_allclose(found[0], model.encode(text, smoothing=None), atol=1e-4)


@pytest.mark.parametrize("earlier", [False, True])
def test_a_failed_folder_leaves_things_as_they_were(model, tmp_path, monkeypatch, earlier):
    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def fail_at_last(_):
        if not next(room, False):
            raise OSError(28, "No space left on device")

    if earlier:
        robustgram.load(CASES / "v.vec").export(tmp_path / "folder", "model2vec")
    before, room = files(), iter([True] * 3)
    monkeypatch.setattr(os, "fsync", fail_at_last)
    with pytest.raises(RobustgramError, match="No space"):
        model.export(tmp_path / "folder", "model2vec")
    assert files() == before
