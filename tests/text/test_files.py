import gzip
import random

import pytest

from robustgram import RobustgramError
from robustgram.text import files


@pytest.mark.parametrize("seed", range(30))
def test_marks_and_line_ends_give_the_clean_text(tmp_path, monkeypatch, seed):
    draw = random.Random(seed)
    monkeypatch.setattr(files, "BLOCK", draw.randint(1, 9))
    text = "".join(draw.choices("ab é😀\n", k=draw.randint(0, 60)))
    encoding = draw.choice(["utf-8", "utf-16-le", "utf-16-be"])
    mark = "\ufeff" if encoding != "utf-8" or seed % 2 else ""
    path = tmp_path / "text.txt"
    path.write_bytes(
        (mark + text.replace("\n", draw.choice(["\n", "\r\n", "\r"]))).encode(encoding)
    )
    assert "".join(files.read_text(path)) == text


@pytest.mark.parametrize("block", [7, 1 << 19])
@pytest.mark.parametrize("newline", [b"\n", b"\r\n", b"\r"])
def test_a_bad_byte_is_placed(tmp_path, monkeypatch, block, newline):
    monkeypatch.setattr(files, "BLOCK", block)
    path = tmp_path / "old.txt"
    path.write_bytes((b"fine" + newline) * 41 + b"caf\xe9 noir")
    with pytest.raises(RobustgramError, match=r"old\.txt, line 42: byte 0xE9"):
        list(files.read_text(path))
    assert "".join(files.read_text(path, "windows-1252")).endswith("café noir")


@pytest.mark.parametrize(
    "content", [gzip.compress(b"text", mtime=0), b"a\0b", "text".encode("utf-16-le")]
)
def test_binary_data_is_named(tmp_path, content):
    (tmp_path / "blob").write_bytes(content)
    with pytest.raises(RobustgramError, match="blob, line 1: this is binary"):
        list(files.read_text(tmp_path / "blob"))
