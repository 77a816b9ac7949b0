"""The back ends to test: threads, CUDA's source run on the host, and a real GPU if there is one."""

import ctypes
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from robustgram import RobustgramError
from robustgram.backends import gpu

CUDA = ["cuda on the host", pytest.param("cuda", marks=pytest.mark.gpu)]


class HostArray(np.ndarray):
    def set(self, values):
        self[:] = values

    def get(self, out=None):
        return np.positive(np.asarray(self), out=out)


@pytest.fixture(scope="session")
def host_kernel(tmp_path_factory):
    """Stands for cupy.RawKernel."""
    if sys.platform != "linux" or not shutil.which("g++"):
        pytest.skip("running CUDA source on the host needs Linux and g++")

    @cache
    def build(source, name, options):
        library = tmp_path_factory.mktemp("cuda") / "kernel.so"
        entry = f'extern "C" void launch(unsigned n, void** given) {{ run({name}, n, given); }}'
        flags = (
            "-O2",
            "-fno-gnu-unique",
            "-shared",
            "-fPIC",
            "-include",
            Path(__file__).with_name("host_cuda.h"),
        )
        line = ["g++", *flags, *options, "-x", "c++", "-", "-o", library]
        subprocess.run(line, input=source + entry, text=True, check=True)
        launch = ctypes.CDLL(str(library)).launch

        def kernel(grid, block, arguments):
            assert block == (32,)
            assert all(isinstance(value, HostArray | np.generic) for value in arguments)
            values = [np.array(value.ctypes.data if value.ndim else value) for value in arguments]
            launch(*grid, (ctypes.c_void_p * len(values))(*(v.ctypes.data for v in values)))

        return kernel

    return build


@pytest.fixture
def host_cupy(host_kernel, monkeypatch):
    """As much of CuPy as the back end uses, on NumPy arrays."""
    module = SimpleNamespace(
        asarray=lambda array: np.array(array, order="C").view(HostArray),
        zeros=lambda size, kind: np.zeros(size, kind).view(HostArray),
        empty=lambda size, kind: np.full(size, 2**30, kind).view(HostArray),
        RawKernel=host_kernel,
        cuda=SimpleNamespace(
            runtime=SimpleNamespace(getDeviceCount=lambda: 1, CUDARuntimeError=RuntimeError),
            Device=lambda: SimpleNamespace(attributes={"MultiProcessorCount": 2}),
        ),
    )
    monkeypatch.setitem(sys.modules, "cupy", module)
    return module


def prepared(request):
    if request.param == "cuda on the host":
        request.getfixturevalue("host_cupy")
    elif request.param == "cuda":
        try:
            gpu.cupy()
        except RobustgramError:
            pytest.skip("there is no GPU, or no CuPy")
    return request.param.split()[0]


@pytest.fixture(params=["cpu", *CUDA])
def device(request):
    """The value of --device for each back end."""
    return prepared(request)


@pytest.fixture(params=CUDA)
def cuda_device(request):
    return prepared(request)


@pytest.fixture(scope="session")
def cuda_targets(splitmix):
    """Targets and weights. A window's number is its piece's start plus its place in the piece."""

    def targets(noise, seed, numbers, centres):
        each = noise.negative + 1
        bits = splitmix(seed, np.asarray(numbers)[:, None] * each + np.arange(each))
        high, low = (part.astype(np.int64) for part in np.divmod(bits, np.uint64(2**32)))
        words = high * len(noise.table) >> 32
        alias, stay = np.divmod(noise.table[words], 2**32)
        drawn = np.where(low < stay, words, alias)
        weights = (drawn != np.asarray(centres)[:, None]).astype(float)
        drawn[:, 0], weights[:, 0] = centres, 1
        return drawn, weights

    return targets
