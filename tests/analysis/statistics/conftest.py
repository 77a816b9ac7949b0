import pytest

from batches import CASES, make_batch


@pytest.fixture(params=CASES, ids=str)
def batch(request):
    return make_batch(request.param)
