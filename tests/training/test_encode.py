"""Encoded corpora."""

import numpy as np
import pytest

import robustgram
from robustgram import RobustgramError

QUICK = {"dim": 4, "epochs": 2, "threads": 1}


@pytest.fixture(scope="module")
def saved(corpus_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("encoded") / "topics.corpus"
    robustgram.encode(corpus_file, path, strip_accents=True)
    return path


@pytest.mark.parametrize("limits", [{}, {"min_count": 400}, {"drop_top": 2}])
def test_it_trains_as_its_text_does(corpus_file, saved, limits):
    direct = robustgram.train(corpus_file, strip_accents=True, **limits, **QUICK)
    again = robustgram.train(saved, **limits, **QUICK)
    assert (again.index_to_key, again.options) == (direct.index_to_key, direct.options)
    assert np.array_equal(again.vectors, direct.vectors)
    assert np.array_equal(robustgram.train(saved, **again.options).vectors, direct.vectors)
    assert (again["Café"] == again["cafe"]).all()


def test_tune_and_stability_take_it(saved):
    assert (
        len(
            robustgram.tune(saved, {"shrink": [0.1, 1]}, folds=2, tie=0, spelling=0, **QUICK).trials
        )
        == 2
    )
    assert robustgram.stability(saved, ["Café"], runs=2, **QUICK)[0].word == "cafe"


def test_integer_keys_and_the_command(command, corpus_file, tmp_path):
    robustgram.encode([[7, 2**60, -1]] * 9, tmp_path / "items")
    assert robustgram.count(tmp_path / "items").words == [7, 2**60, -1]
    command("encode", corpus_file, "-o", tmp_path / "c", "--keep-case")
    assert robustgram.train(tmp_path / "c", **QUICK).options["keep_case"]


def test_what_cannot_apply_is_refused(saved, corpus_file):
    with pytest.raises(RobustgramError, match="already encoded, so --keep-case"):
        robustgram.train(saved, keep_case=True)
    with pytest.raises(RobustgramError, match="Give it alone"):
        robustgram.train([saved, corpus_file])
    with pytest.raises(RobustgramError, match="does not use min_count"):
        robustgram.encode(corpus_file, saved, min_count=2)
    with pytest.raises(RobustgramError, match="is an input"):
        robustgram.encode(corpus_file, corpus_file)


@pytest.mark.parametrize("seed", range(30))
def test_damage_never_reaches_the_kernels(saved, tmp_path, seed):
    content, random = bytearray(saved.read_bytes()), np.random.default_rng(seed)
    at = int(random.integers(1500, len(content) - 200))
    content[at : at + 8 if seed % 2 else None] = b"\xff\xff\xff\x7f\xff\xff\xff\x7f"
    (tmp_path / "c").write_bytes(content)
    with pytest.raises(RobustgramError, match=r"damaged.*robustgram encode"):
        robustgram.train(tmp_path / "c", **QUICK)
