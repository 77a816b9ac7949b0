import numpy as np
import pytest
from scipy.stats import ortho_group

import robustgram
from robustgram import RobustgramError, RobustgramWarning
from robustgram.model.model import with_replaced_contents


def test_align_undoes_a_rotation_and_keeps_similarities(corpus_file):
    a = robustgram.train(corpus_file, dim=5, spelling=1)
    turned = a.vectors @ ortho_group.rvs(5, random_state=0).astype("f")
    b = with_replaced_contents(a, keys=a.index_to_key[::-1], vectors=turned[::-1].copy())
    aligned = robustgram.align(a, b)
    np.testing.assert_allclose(aligned[a.index_to_key], a.vectors, atol=1e-3)
    assert np.array_equal(b.vectors, turned[::-1])
    spelt = [
        model.most_similar(model.get_vector("mousse"), topn=None)
        for model in (a, robustgram.align(b, a))
    ]
    np.testing.assert_allclose(*spelt, atol=1e-4)


def test_align_needs_a_common_ground(model):
    with pytest.raises(RobustgramError, match="13 and 2 dimensions"):
        robustgram.align(model, robustgram.train(["a b"] * 9, dim=2, sample=0))
    with pytest.raises(RobustgramError, match="no word in common"):
        robustgram.align(model, robustgram.train(["a b"] * 9, dim=13, sample=0))
    with pytest.warns(RobustgramWarning, match="share only 18 words"):
        robustgram.align(model, model)
