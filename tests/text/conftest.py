from itertools import pairwise

import pytest


@pytest.fixture
def lines(encoded):
    """A corpus's lines, as their tokens."""

    def lines(source, joint=" ", **options):
        corpus = encoded(source, **options)
        spans = pairwise(corpus.lines)
        return [joint.join(str(corpus.keys[word]) for word in corpus.ids[a:b]) for a, b in spans]

    return lines


@pytest.fixture
def put(tmp_path):
    def put(name, content):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return put
