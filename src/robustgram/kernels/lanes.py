"""A small notation for SIMD code: float32 lanes, which LLVM lowers to AVX-512, AVX, SSE or NEON.

A function under `@emitted` runs once, at compile time. Its Python loops unroll, and its
arithmetic on `Lanes` writes the instructions that kernels then inline.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias, cast

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

Scalar: TypeAlias = Any  # an LLVM value


class Registers(NamedTuple):
    """A kind of processor's vector registers."""

    lanes: int
    number: int


SSE, NEON, AVX, AVX_512 = Registers(4, 16), Registers(4, 32), Registers(8, 16), Registers(16, 32)


def _native() -> Registers:
    """The registers of the processor that Numba compiles for."""
    if not binding.get_process_triple().startswith("x86"):
        return NEON
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    return AVX_512 if "+avx512vl" in features else AVX if "+avx" in features else SSE


NATIVE = _native()  # loops along rows fill these
LANES = 8  # of all other vectors
_I32, _I64 = ir.IntType(32), ir.IntType(64)

FLOAT, INT, WORD = types.float32, types.int64, types.uint64
FLOATS, IDS, WORDS = FLOAT[::1], types.int32[::1], WORD[::1]
TABLE = types.Array(FLOAT, 1, "C", readonly=True)  # any flat matrix that is only read
TEXT = types.Array(types.int32, 1, "C", readonly=True)
BYTES = types.Array(types.uint8, 1, "C", readonly=True)


def _call(builder: Any, name: str, returns: Any, *args: Any) -> Any:
    kind = ir.FunctionType(returns, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)


def _floats(lanes: int) -> Any:
    return ir.VectorType(ir.FloatType(), lanes)


def _ints(values: Sequence[int]) -> Any:
    return ir.VectorType(_I32, len(values))(list(values))


def _index(index: Scalar | int) -> Scalar:
    return _I64(index) if isinstance(index, int) else index


@dataclass(frozen=True)
class Lanes:
    builder: Any
    value: Any

    def __len__(self) -> int:
        return len(self.value.type)

    def _of(self, other: "Lanes | float") -> Any:
        if isinstance(other, Lanes):
            return other.value
        return self.value.type([float(other)] * len(self))

    def _intrinsic(self, name: str, *others: Any) -> Any:
        kind = self.value.type
        return _call(self.builder, f"llvm.{name}.v{len(self)}f32", kind, self.value, *others)

    def _new(self, value: Any) -> "Lanes":
        return Lanes(self.builder, value)

    def __add__(self, other: "Lanes | float") -> "Lanes":
        return self._new(self.builder.fadd(self.value, self._of(other)))

    def __sub__(self, other: "Lanes | float") -> "Lanes":
        return self._new(self.builder.fsub(self.value, self._of(other)))

    def __mul__(self, other: "Lanes | float") -> "Lanes":
        return self._new(self.builder.fmul(self.value, self._of(other)))

    def __truediv__(self, other: "Lanes | float") -> "Lanes":
        return self._new(self.builder.fdiv(self.value, self._of(other)))

    def __abs__(self) -> "Lanes":
        return self._new(self._intrinsic("fabs"))

    def fma(self, factor: "Lanes | float", term: "Lanes | float") -> "Lanes":
        """self · factor + term"""
        return self._new(self._intrinsic("fmuladd", self._of(factor), self._of(term)))

    def if_below(self, bound: float, then: "Lanes | float", other: "Lanes | float") -> "Lanes":
        below = self.builder.fcmp_ordered("<", self.value, self._of(bound))
        return self._new(self.builder.select(below, self._of(then), self._of(other)))

    def pick(self, other: "Lanes | float", lanes: Sequence[int]) -> "Lanes":
        """The named lanes, where those of `other` are numbered after these."""
        return self._new(self.builder.shuffle_vector(self.value, self._of(other), _ints(lanes)))

    def polynomial(self, *coefficients: float) -> "Lanes":
        """Horner's rule, with the highest power first."""
        result = self.fma(coefficients[0], coefficients[1])
        for coefficient in coefficients[2:]:
            result = result.fma(self, coefficient)
        return result

    def exp2(self) -> "Lanes":
        """2^self, to a relative 4e-6, for values within ±120."""
        builder, rounder = self.builder, 1.5 * 2**23
        shifted = self + rounder  # the nearest whole number is now in the low bits
        fraction = self - (shifted - rounder)
        power = fraction.polynomial(0.00966637, 0.05592198, 0.24022349, 0.69312104, 1.0)
        shifts = _ints([23] * len(self))
        whole = builder.shl(builder.bitcast(shifted.value, shifts.type), shifts)
        bits = builder.add(builder.bitcast(power.value, shifts.type), whole)
        return self._new(builder.bitcast(bits, self.value.type))

    def inverse_root(self) -> "Lanes":
        """1 / √self, by the processor's estimate and a Newton step where it has one."""
        root = self._intrinsic("sqrt")
        root.fastmath.add("fast")
        return self._new(self.builder.fdiv(self._of(1.0), root, flags=("fast",)))

    def lane(self, number: int) -> Scalar:
        return self.builder.extract_element(self.value, _I32(number))

    def folded(self, lanes: int) -> "Lanes":
        """The sum of the halves, again and again, until so many lanes are left."""
        if (half := len(self) // 2) < lanes:
            return self
        return (self.pick(0, range(half)) + self.pick(0, range(half, 2 * half))).folded(lanes)

    def total(self) -> Scalar:
        return self.folded(1).lane(0)


def totals(vectors: Sequence[Lanes], lanes: int) -> list[Lanes]:
    """Sum each vector's lanes, and pack the sums in order, so many to a vector."""
    level, size = list(vectors), len(vectors[0])

    def pairs() -> Iterator[tuple[Lanes, Lanes]]:
        return zip(level[::2], [*level[1::2], level[-1]], strict=False)

    evens = [at + lane for at in range(0, size, 4) for lane in (0, 2, size, size + 2)]
    for _ in range(2):  # within each four lanes, where shuffles are cheap
        level = [a.pick(b, evens) + a.pick(b, [lane + 1 for lane in evens]) for a, b in pairs()]
    evens = [at + lane for at in range(0, 2 * size, 8) for lane in range(4)]
    for _ in range((size // 4).bit_length() - 1):  # and then between those fours
        level = [a.pick(b, evens) + a.pick(b, [lane + 4 for lane in evens]) for a, b in pairs()]
    return level if size == lanes else [a.pick(b, range(lanes)) for a, b in pairs()]


@dataclass(frozen=True)
class Pointer:
    """A place in an array. Nothing checks its bounds."""

    builder: Any
    value: Any
    lanes: int = LANES  # that indexing reads and writes

    def __add__(self, offset: Scalar | int) -> "Pointer":
        return replace(self, value=self.builder.gep(self.value, [_index(offset)]))

    def __getitem__(self, offset: Scalar | int) -> Lanes:
        address = self.builder.bitcast((self + offset).value, _floats(self.lanes).as_pointer())
        return Lanes(self.builder, self.builder.load(address, align=4))

    def __setitem__(self, offset: Scalar | int, lanes: Lanes) -> None:
        address = self.builder.bitcast((self + offset).value, _floats(self.lanes).as_pointer())
        self.builder.store(lanes.value, address, align=4)

    def item(self, offset: Scalar | int) -> Scalar:
        return self.builder.load((self + offset).value)

    def add_to_item(self, amount: Scalar) -> None:
        self.builder.store(self.builder.fadd(self.item(0), amount), self.value)

    def widened(self) -> Lanes:
        """The signed bytes from here on, as floats."""
        kind = ir.VectorType(ir.IntType(8), self.lanes)
        found = self.builder.load(self.builder.bitcast(self.value, kind.as_pointer()), align=1)
        return Lanes(self.builder, self.builder.sitofp(found, _floats(self.lanes)))

    def word(self) -> Scalar:
        return self.builder.load(self.builder.bitcast(self.value, _I64.as_pointer()), align=1)

    def matches(self, value: Scalar) -> Scalar:
        """Bit i says whether byte i, of the next 64, equals `value`."""
        builder, kind = self.builder, ir.VectorType(ir.IntType(8), 64)
        found = builder.load(builder.bitcast(self.value, kind.as_pointer()), align=1)
        first = builder.insert_element(kind(None), builder.trunc(value, kind.element), _I32(0))
        wanted = builder.shuffle_vector(first, first, ir.VectorType(_I32, 64)(None))
        return builder.bitcast(builder.icmp_unsigned("==", found, wanted), _I64)

    def row(self, number: Scalar, stride: Scalar) -> "Pointer":
        if number.type != _I64:
            number = self.builder.sext(number, _I64)
        return self.__add__(self.builder.mul(number, stride))

    def prefetch(self, to_write: bool = True) -> None:
        """Start fetching this cache line."""
        address = self.builder.bitcast(self.value, ir.IntType(8).as_pointer())
        _call(
            self.builder,
            "llvm.prefetch.p0",
            ir.VoidType(),
            address,
            _I32(+to_write),
            _I32(3),
            _I32(1),
        )


@dataclass(frozen=True)
class Code:
    """The function being written."""

    builder: Any
    lanes: int = LANES

    def broadcast(self, scalar: Scalar | float) -> Lanes:
        if isinstance(scalar, float):
            return Lanes(self.builder, _floats(self.lanes)([scalar] * self.lanes))
        return self.gather([scalar]).pick(0, [0] * self.lanes)

    def lane_numbers(self) -> Lanes:
        return Lanes(self.builder, _floats(self.lanes)([float(n) for n in range(self.lanes)]))

    def gather(self, scalars: Sequence[Scalar]) -> Lanes:
        value = _floats(self.lanes)(None)
        for lane, scalar in enumerate(scalars):
            value = self.builder.insert_element(value, scalar, _I32(lane))
        return Lanes(self.builder, value)

    def trailing_zeros(self, bits: Scalar) -> Scalar:
        return self.builder.cttz(bits, ir.IntType(1)(0))

    def accumulator(self) -> Pointer:
        """Lanes of zero at index 0, which LLVM keeps in a register."""
        slot = Pointer(
            self.builder, cgutils.alloca_once(self.builder, _floats(self.lanes)), self.lanes
        )
        slot[0] = self.broadcast(0.0)
        return slot

    @contextmanager
    def loop(self, stop: Scalar, step: int = 1) -> Iterator[Scalar]:
        """A loop at run time, from 0 to `stop`, which runs at least once and is not unrolled."""
        builder = self.builder
        entry, body = builder.block, builder.append_basic_block("loop")
        builder.branch(body)
        builder.position_at_end(body)
        index = builder.phi(_I64)
        index.add_incoming(_I64(0), entry)
        yield index
        following = builder.add(index, _I64(step))
        index.add_incoming(following, builder.block)
        end = builder.append_basic_block("end")
        builder.cbranch(builder.icmp_signed("<", following, stop), body, end)
        builder.position_at_end(end)

    def cases(self, selector: Scalar, values: Sequence[int]) -> Iterator[int]:
        """A switch at run time, with the caller's loop body written once for each value."""
        builder = self.builder
        end = builder.append_basic_block("end")
        switch = builder.switch(selector, end)
        for value in values:
            block = builder.append_basic_block("case")
            switch.add_case(_I64(value), block)
            builder.position_at_end(block)
            yield value
            builder.branch(end)
        builder.position_at_end(end)


def emitted(
    returns: Any, *parameters: Any, lanes: int = LANES
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Make `write(code, *arguments)` callable from kernels. Arrays arrive as `Pointer`s.

    The types are exact, so a read-only, strided or float64 array fails to compile.
    """

    def decorate(write: Callable[..., Any]) -> Callable[..., Any]:
        def generate(context: Any, builder: Any, _: Any, values: Sequence[Any]) -> Any:
            arguments = [
                Pointer(builder, context.make_array(kind)(context, builder, value).data, lanes)
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(parameters, values, strict=True)
            ]
            result = write(Code(builder, lanes), *arguments)
            return context.get_dummy_value() if returns is None else result

        def typer(context: Any, *given: Any) -> Any:
            if not all(map(context.can_convert, given, parameters)):
                return None
            return (returns or types.void)(*parameters), generate

        cast(Any, typer).__signature__ = inspect.signature(write)
        typer.__name__ = write.__name__
        return cast(Callable[..., Any], intrinsic(typer))

    return decorate
