#!/usr/bin/env bash
# Run the kernels' tests on an emulated 64-bit ARM. It needs Debian's qemu-user and mmdebstrap.
set -euo pipefail
cd "$(dirname "$0")/.."
root=${ARM_ROOT:-$PWD/.arm}
python=$1
shift

if [ ! -d "$root/site/robustgram" ]; then
  rm -rf "$root"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include=python3,libstdc++6,libgomp1 \
    bookworm "$root" ${DEBIAN_MIRROR:-}
  "$python" -m pip wheel --quiet --no-deps --wheel-dir "$root" .
  "$python" -m pip install --quiet --target "$root/site" --python-version 3.11 --only-binary :all: \
    --platform manylinux_2_28_aarch64 --platform manylinux_2_27_aarch64 \
    --platform manylinux2014_aarch64 "$root"/robustgram-*.whl pytest
fi

# LLVM would ask the host which processor it is. This one is that of many servers and laptops.
export NUMBA_CPU_NAME=neoverse-n1 NUMBA_CPU_FEATURES=+neon NUMBA_CACHE_DIR=$root/cache
PYTHONPATH=$PWD/src:$root/site qemu-aarch64 -cpu neoverse-n1 -L "$root" "$root/usr/bin/python3.11" \
  -m pytest -q -p no:cacheprovider "$@"
