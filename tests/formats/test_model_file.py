import gzip
import json
import os
import random
import zlib
from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import robustgram
from robustgram import RobustgramError
from robustgram.formats import model_file as files
from robustgram.formats.checksum import checksum


@pytest.mark.parametrize("mmap", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_round_trip(model, tmp_path, seed, mmap):
    draw = random.Random(seed)
    words = ("".join(draw.choices('aé😀 \n\0"', k=draw.randint(0, 9))) for _ in range(30))
    keys = list(dict.fromkeys(words if seed % 2 else (draw.getrandbits(63) - 2**62 for _ in words)))
    padded = np.random.default_rng(seed).normal(size=(len(keys), 16)).astype("f")
    strided = padded[:, : draw.randint(1, 15)]
    saved = files.Contents(
        keys, np.arange(len(keys)), strided, {"inputs": strided[::-1]}, model._contents.record
    )
    files.write(tmp_path / "m", saved)
    loaded = files.read(tmp_path / "m", mmap=mmap)
    assert (loaded.keys, loaded.record) == (keys, saved.record)
    assert (loaded.vectors == strided).all()
    assert (loaded.tensors["inputs"] == strided[::-1]).all()
    assert (loaded.counts == saved.counts).all()


def test_a_loaded_model_saves_the_same_bytes(model, model_file, tmp_path):
    loaded = robustgram.load(model_file)
    loaded.save(tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == model_file.read_bytes()
    assert loaded.most_similar("King") == model.most_similar("King")
    names = {"vectors", "inputs", "outputs", "counts", "key_bytes", "key_offsets"}
    assert set(load_file(model_file)) == names | {"ngram_codes", "ngram_vectors", "ngram_map"}


def test_every_truncation_is_refused(model_file, tmp_path):
    whole = model_file.read_bytes()
    for size in [*range(0, len(whole), 37), len(whole) - 1]:
        (tmp_path / "cut").write_bytes(whole[:size])
        with pytest.raises(RobustgramError, match="cut is not a whole robustgram model"):
            robustgram.load(tmp_path / "cut", mmap=size % 2 == 0)


@pytest.mark.parametrize(
    ("metadata", "message"),
    [(None, "not a whole"), ({"robustgram": json.dumps({"format": 99})}, "later release")],
)
def test_other_safetensors_files_are_refused(model_file, tmp_path, metadata, message):
    save_file(load_file(model_file), tmp_path / "other", metadata)
    with pytest.raises(RobustgramError, match=message):
        robustgram.load(tmp_path / "other")


def test_unknown_tokenizer_rules_are_refused(model, tmp_path):
    record = {**model._contents.record, "tokenizer": {"name": "unicode", "rules": 99}}
    files.write(tmp_path / "m", replace(model._contents, record=record))
    with pytest.raises(RobustgramError, match="later release"):
        robustgram.load(tmp_path / "m")


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_save_leaves_the_earlier_file(model, tmp_path, monkeypatch, fault):
    def fail(_):
        raise fault

    (tmp_path / "m.model").write_text("earlier")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(RobustgramError if isinstance(fault, OSError) else KeyboardInterrupt):
        model.save(tmp_path / "m.model")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions and links")
def test_permissions_and_links_are_respected(model, tmp_path):
    (tmp_path / "ordinary").touch()
    model.save(tmp_path / "m")
    assert (tmp_path / "m").stat().st_mode == (tmp_path / "ordinary").stat().st_mode
    (tmp_path / "m").chmod(0o640)
    (tmp_path / "link").symlink_to("m")
    model.save(tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "m").stat().st_mode & 0o777 == 0o640
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(RobustgramError, match="not an ordinary file"):
        model.save(tmp_path / "pipe")


@pytest.mark.parametrize("name", ["m.gz", "m.bz2", "m.XZ", "m.zip"])
def test_a_name_that_says_compressed_loads_either_way(model, model_file, tmp_path, name):
    model.save(tmp_path / name)
    assert robustgram.load(tmp_path / name, mmap=True).info() == model.info()
    if name == "m.gz":
        assert gzip.decompress((tmp_path / name).read_bytes()) == model_file.read_bytes()
        (tmp_path / name).write_bytes(gzip.compress(model_file.read_bytes()[:-9]))
        with pytest.raises(RobustgramError, match="not a whole"):
            robustgram.load(tmp_path / name)
    (tmp_path / name).write_bytes(model_file.read_bytes())
    assert (robustgram.load(tmp_path / name).vectors == model.vectors).all()


def test_no_changed_byte_changes_the_model(model, model_file, tmp_path):
    whole, refused = model_file.read_bytes(), 0
    for at in range(0, len(whole), 41):
        (tmp_path / "m").write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        try:
            robustgram.load(tmp_path / "m").save(tmp_path / "again")
        except RobustgramError:
            refused += 1
        else:
            assert (tmp_path / "again").read_bytes() == whole
    assert refused > 0.99 * len(whole) / 41


@pytest.mark.parametrize("fault", ["zeros", "swapped rows"])
def test_damage_in_the_middle_is_found(command, model, tmp_path, fault):
    vectors = np.random.default_rng(0).normal(size=(len(model), 1024)).astype("f")
    files.write(tmp_path / "m", replace(model._contents, vectors=vectors))
    damage = bytes(8192) if fault == "zeros" else vectors[[6, 5]].tobytes()
    (tmp_path / "m").write_bytes((tmp_path / "m").read_bytes().replace(vectors[5:7].data, damage))
    with pytest.raises(RobustgramError, match="m is damaged: the checksum of its 'vectors'"):
        robustgram.load(tmp_path / "m")
    for line in ("info m", "export m -o v", "similar m cat") if fault == "zeros" else ():
        assert "checksum" in command(*line.split(), status=1, cwd=tmp_path).stderr


def test_the_checksum_is_the_documented_one():
    array = np.random.default_rng(0).integers(2**31, size=(3, 2000), dtype=np.int32)
    words = array.ravel().tolist()
    sums = [(words[lane] + words[lane + 2039]) % 2**32 for lane in range(2039)]
    expected = b"<i4 3 2000" + np.array(sums + words[2 * 2039 :], "<u4").tobytes()
    assert checksum(array) == zlib.crc32(expected)


def test_a_large_model_is_checked_too(model, tmp_path):
    vectors = np.ones((len(model), 500_000), "f")
    files.write(tmp_path / "m", replace(model._contents, vectors=vectors))
    assert (robustgram.load(tmp_path / "m").vectors == vectors).all()
    with (tmp_path / "m").open("r+b") as file:
        file.seek(vectors.nbytes // 2)
        file.write(bytes(4096))
    with pytest.raises(RobustgramError, match="checksum of its 'vectors'"):
        robustgram.load(tmp_path / "m")
