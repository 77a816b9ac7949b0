"""A small notation for SIMD code: float32 lanes, which LLVM lowers to AVX-512, AVX, SSE or NEON.

A SIMD instruction works on a short vector of numbers at once. Each place in the vector is a lane.

A function under `@emitted` runs once, at compile time. Its Python loops unroll, and its
arithmetic on `Lanes` writes the instructions that kernels then inline. For example:

    @emitted()
    def double(code: Code, row: FloatArray, width: Int) -> None:
        with code.loop(width, LANES) as d:  # a loop at run time: d = 0, 8, 16, ...
            row[d] = row[d] * 2.0  # loads, multiplies and stores eight floats
"""

import inspect
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import reduce
from typing import Annotated, Any, NamedTuple, TypeAlias, cast, get_args

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

Scalar: TypeAlias = Any  # an LLVM value: a number that is known only at run time


class Registers(NamedTuple):
    """The vector registers of one kind of processor."""

    lanes: int  # the floats in each register
    n_registers: int


SSE = Registers(lanes=4, n_registers=16)
NEON = Registers(lanes=4, n_registers=32)
AVX = Registers(lanes=8, n_registers=16)
AVX_512 = Registers(lanes=16, n_registers=32)


def _native_registers() -> Registers:
    """The registers of the processor that Numba compiles for."""
    if not binding.get_process_triple().startswith("x86"):
        return NEON
    features = config.CPU_FEATURES
    if features is None:
        features = binding.get_host_cpu_features().flatten()
    if "+avx512vl" in features:
        return AVX_512
    if "+avx" in features:
        return AVX
    return SSE


NATIVE = _native_registers()  # loops along rows fill these registers
LANES = 8  # the floats in a vector, on any processor, unless a function asks for the native width
MATCHED_BYTES = 64  # the bytes that `Pointer.match_bytes` compares, one for each bit of its result

_I8 = ir.IntType(8)
_I32 = ir.IntType(32)
_I64 = ir.IntType(64)
_MANTISSA_BITS = 23  # of a float32
# A polynomial for 2^x on −½ ≤ x ≤ ½, with the highest power first.
_EXP2_COEFFICIENTS = 0.00966637, 0.05592198, 0.24022349, 0.69312104, 1.0


def _call(builder: Any, name: str, return_type: Any, *args: Any) -> Any:
    """Emit a call to the LLVM function of this name."""
    function_type = ir.FunctionType(return_type, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, function_type, name)
    return builder.call(function, args)


def _float_vector_type(lanes: int) -> Any:
    return ir.VectorType(ir.FloatType(), lanes)


def _int_vector(values: Sequence[int]) -> Any:
    return ir.VectorType(_I32, len(values))(list(values))


@dataclass(frozen=True)
class Lanes:
    """A vector of floats at run time. Arithmetic on it emits instructions, lane by lane."""

    builder: Any
    value: Any

    def __len__(self) -> int:
        return len(self.value.type)

    def _operand(self, other: "Lanes | float") -> Any:
        """The LLVM vector for `other`. A plain number is repeated in every lane."""
        if isinstance(other, Lanes):
            return other.value
        return self.value.type([float(other)] * len(self))

    def _intrinsic(self, name: str, *others: Any) -> Any:
        full_name = f"llvm.{name}.v{len(self)}f32"
        return _call(self.builder, full_name, self.value.type, self.value, *others)

    def _wrap(self, value: Any) -> "Lanes":
        return Lanes(self.builder, value)

    def __add__(self, other: "Lanes | float") -> "Lanes":
        return self._wrap(self.builder.fadd(self.value, self._operand(other)))

    def __sub__(self, other: "Lanes | float") -> "Lanes":
        return self._wrap(self.builder.fsub(self.value, self._operand(other)))

    def __mul__(self, other: "Lanes | float") -> "Lanes":
        return self._wrap(self.builder.fmul(self.value, self._operand(other)))

    def __truediv__(self, other: "Lanes | float") -> "Lanes":
        return self._wrap(self.builder.fdiv(self.value, self._operand(other)))

    def __abs__(self) -> "Lanes":
        return self._wrap(self._intrinsic("fabs"))

    def fma(self, factor: "Lanes | float", term: "Lanes | float") -> "Lanes":
        """The fused multiply-add, self · factor + term."""
        return self._wrap(self._intrinsic("fmuladd", self._operand(factor), self._operand(term)))

    def if_below(self, bound: float, then: "Lanes | float", otherwise: "Lanes | float") -> "Lanes":
        """Like `np.where(self < bound, then, otherwise)`."""
        is_below = self.builder.fcmp_ordered("<", self.value, self._operand(bound))
        chosen = self.builder.select(is_below, self._operand(then), self._operand(otherwise))
        return self._wrap(chosen)

    def pick(self, lanes: Sequence[int], other: "Lanes | float" = 0.0) -> "Lanes":
        """Like `np.concatenate([self, other])[lanes]`. By default, lanes past the end are zero."""
        mask = _int_vector(lanes)
        return self._wrap(self.builder.shuffle_vector(self.value, self._operand(other), mask))

    def polynomial(self, coefficients: Sequence[float]) -> "Lanes":
        """Evaluate a polynomial by Horner's rule. The highest power comes first."""
        result = self.fma(coefficients[0], coefficients[1])
        for coefficient in coefficients[2:]:
            result = result.fma(self, coefficient)
        return result

    def exp2(self) -> "Lanes":
        """2^self, to a relative 4e-6, for values within ±120.

        A polynomial gives the power of the fractional part. The whole part is then added to the
        exponent's bits.
        """
        builder = self.builder
        rounder = 1.5 * 2**_MANTISSA_BITS  # a float32 of this size has no bits for a fraction
        shifted = self + rounder  # the nearest whole number is now in the low bits
        fraction = self - (shifted - rounder)
        power = fraction.polynomial(_EXP2_COEFFICIENTS)
        shifts = _int_vector([_MANTISSA_BITS] * len(self))
        # Shifting left drops the rounder's own bits, and puts the whole number in the exponent.
        exponent_bits = builder.shl(builder.bitcast(shifted.value, shifts.type), shifts)
        bits = builder.add(builder.bitcast(power.value, shifts.type), exponent_bits)
        return self._wrap(builder.bitcast(bits, self.value.type))

    def inverse_root(self) -> "Lanes":
        """1 / √self. The flag "fast" lets LLVM use the processor's estimate and a Newton step."""
        root = self._intrinsic("sqrt")
        root.fastmath.add("fast")
        return self._wrap(self.builder.fdiv(self._operand(1.0), root, flags=("fast",)))

    def lane(self, index: int) -> Scalar:
        return self.builder.extract_element(self.value, _I32(index))

    def total(self) -> Scalar:
        """The sum of the lanes, made by adding the two halves until one lane is left."""
        vector = self
        while len(vector) > 1:
            half = len(vector) // 2
            vector = vector.pick(range(half)) + vector.pick(range(half, 2 * half))
        return vector.lane(0)


def add_up(vectors: Iterable[Lanes]) -> Lanes:
    """The sum of one or more vectors, lane by lane and from left to right."""
    total: Lanes = reduce(operator.add, vectors)
    return total


def _in_pairs(vectors: Sequence[Lanes]) -> Iterator[tuple[Lanes, Lanes]]:
    """Pair the first with the second, and so on. An odd last vector is paired with itself."""
    return zip(vectors[::2], [*vectors[1::2], vectors[-1]], strict=False)


def _fold_pairs(vectors: Sequence[Lanes], indices: Sequence[int], distance: int) -> list[Lanes]:
    """Turn each two vectors into one, which has sums of two lanes.

    The two are laid end to end. The lane at each of the `indices` is added to the one that is
    `distance` further on.
    """
    partners = [index + distance for index in indices]
    return [a.pick(indices, b) + a.pick(partners, b) for a, b in _in_pairs(vectors)]


def packed_totals(vectors: Sequence[Lanes], lanes: int) -> list[Lanes]:
    """Sum the lanes of each vector, and pack the sums in order into vectors of `lanes` floats.

    `lanes` is the length of the given vectors, or twice that. Each fold halves the number of
    vectors, and the lanes that each sum is spread over. With four vectors a to d of four lanes:

        the first fold gives    [a0+a1, a2+a3, b0+b1, b2+b3] and [c0+c1, c2+c3, d0+d1, d2+d3]
        the second fold gives   [Σa, Σb, Σc, Σd]

    Lanes beyond the last sum hold copies of other sums.
    """
    size = len(vectors[0])

    # Add within each block of four lanes first, where shuffles are cheap.
    even_lanes = []
    for block in range(0, size, 4):
        even_lanes += [block, block + 2, size + block, size + block + 2]
    for _ in range(2):  # from four lanes to two, and from two to one
        vectors = _fold_pairs(vectors, even_lanes, distance=1)

    # Then add neighbouring blocks, until each sum is in one lane.
    even_blocks = [lane for lane in range(2 * size) if lane // 4 % 2 == 0]
    n_blocks = size // 4
    while n_blocks > 1:
        vectors = _fold_pairs(vectors, even_blocks, distance=4)
        n_blocks //= 2

    if size == lanes:
        return list(vectors)
    return [a.pick(range(lanes), b) for a, b in _in_pairs(vectors)]


@dataclass(frozen=True)
class Pointer:
    """An address in an array. Offsets count the array's items, and nothing checks its bounds.

    `pointer[offset]` reads or writes a whole vector of floats, which starts at that offset.
    """

    builder: Any
    value: Any
    lanes: int = LANES  # the floats that indexing reads and writes

    def __add__(self, offset: Scalar | int) -> "Pointer":
        if isinstance(offset, int):
            offset = _I64(offset)
        return replace(self, value=self.builder.gep(self.value, [offset]))

    def _address_of(self, llvm_type: Any, offset: Scalar | int = 0) -> Any:
        """The address at `offset`, cast so that a value of this type can be read or written."""
        pointer = self + offset
        return self.builder.bitcast(pointer.value, llvm_type.as_pointer())

    def __getitem__(self, offset: Scalar | int) -> Lanes:
        address = self._address_of(_float_vector_type(self.lanes), offset)
        return Lanes(self.builder, self.builder.load(address, align=4))

    def __setitem__(self, offset: Scalar | int, vector: Lanes) -> None:
        address = self._address_of(_float_vector_type(self.lanes), offset)
        self.builder.store(vector.value, address, align=4)

    def item(self, offset: Scalar | int) -> Scalar:
        """Read a single item, where indexing would read a vector."""
        return self.builder.load((self + offset).value)

    def set_item(self, value: Scalar) -> None:
        self.builder.store(value, self.value)

    def add_to_item(self, amount: Scalar) -> None:
        self.set_item(self.builder.fadd(self.item(0), amount))

    def bytes_as_floats(self) -> Lanes:
        """Read a signed byte for each lane, and convert the bytes to floats."""
        address = self._address_of(ir.VectorType(_I8, self.lanes))
        signed_bytes = self.builder.load(address, align=1)
        floats = self.builder.sitofp(signed_bytes, _float_vector_type(self.lanes))
        return Lanes(self.builder, floats)

    def eight_bytes(self) -> Scalar:
        """Read the next eight bytes as one integer."""
        return self.builder.load(self._address_of(_I64), align=1)

    def match_bytes(self, value: Scalar) -> Scalar:
        """An integer whose bit i says whether byte i, of the next 64, equals `value`."""
        builder = self.builder
        vector_type = ir.VectorType(_I8, MATCHED_BYTES)
        actual = builder.load(self._address_of(vector_type), align=1)
        # In llvmlite, a vector that is made from None has zeros in all its lanes.
        in_first_lane = builder.insert_element(
            vector_type(None), builder.trunc(value, _I8), _I32(0)
        )
        all_from_first = ir.VectorType(_I32, MATCHED_BYTES)(None)
        wanted = builder.shuffle_vector(in_first_lane, in_first_lane, all_from_first)
        return builder.bitcast(builder.icmp_unsigned("==", actual, wanted), _I64)

    def row(self, row_id: Scalar, stride: Scalar | int) -> "Pointer":
        """The start of a row of the flat matrix that starts here."""
        if isinstance(stride, int):
            stride = _I64(stride)
        if row_id.type != _I64:
            row_id = self.builder.sext(row_id, _I64)
        return self.__add__(self.builder.mul(row_id, stride))

    def rows(self, row_ids: "Pointer", n_rows: int, stride: Scalar) -> "list[Pointer]":
        """The starts of the rows that the first `n_rows` of `row_ids` name."""
        return [self.row(row_ids.item(i), stride) for i in range(n_rows)]

    def prefetch(self, to_write: bool = True) -> None:
        """Start fetching this cache line."""
        address = self._address_of(_I8)
        access = _I32(int(to_write))
        locality = _I32(3)  # keep the line in every level of the cache
        cache = _I32(1)  # the cache of data, and not that of instructions
        _call(self.builder, "llvm.prefetch.p0", ir.VoidType(), address, access, locality, cache)


@dataclass(frozen=True)
class Code:
    """The function being written."""

    builder: Any
    lanes: int = LANES  # the floats in each vector that the methods make

    def _constant(self, values: list[float]) -> Lanes:
        return Lanes(self.builder, _float_vector_type(self.lanes)(values))

    def broadcast(self, scalar: Scalar | float) -> Lanes:
        """A vector with `scalar` in every lane."""
        if isinstance(scalar, float):
            return self._constant([scalar] * self.lanes)
        return self.vector([scalar]).pick([0] * self.lanes)

    def lane_numbers(self) -> Lanes:
        """The vector (0, 1, 2, ...)."""
        return self._constant([float(lane) for lane in range(self.lanes)])

    def vector(self, scalars: Sequence[Scalar]) -> Lanes:
        """A vector with these scalars in its first lanes, and zeros in the rest."""
        value = _float_vector_type(self.lanes)(None)
        for lane, scalar in enumerate(scalars):
            value = self.builder.insert_element(value, scalar, _I32(lane))
        return Lanes(self.builder, value)

    def trailing_zeros(self, bits: Scalar) -> Scalar:
        return self.builder.cttz(bits, ir.IntType(1)(0))

    def accumulator(self) -> Pointer:
        """A variable for a running sum, used as `total[0]`. It starts as a vector of zeros.

        LLVM keeps the variable in a register.
        """
        address = cgutils.alloca_once(self.builder, _float_vector_type(self.lanes))
        total = Pointer(self.builder, address, self.lanes)
        total[0] = self.broadcast(0.0)
        return total

    @contextmanager
    def loop(self, stop: Scalar, step: int = 1) -> Iterator[Scalar]:
        """A loop at run time, from 0 to `stop`, which runs at least once."""
        builder = self.builder
        entry = builder.block
        body = builder.append_basic_block("loop")
        builder.branch(body)
        builder.position_at_end(body)
        index = builder.phi(_I64)
        index.add_incoming(_I64(0), entry)
        yield index
        next_index = builder.add(index, _I64(step))
        index.add_incoming(next_index, builder.block)
        end = builder.append_basic_block("end")
        builder.cbranch(builder.icmp_signed("<", next_index, stop), body, end)
        builder.position_at_end(end)

    def cases(self, selector: Scalar, values: Sequence[int]) -> Iterator[int]:
        """A switch at run time, with the caller's loop body written once for each value.

        In `for n in code.cases(count, values)`, the body thus knows `count` as a Python number.
        """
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


# The annotations for an emitted function. Each carries the Numba type that a kernel must pass.
# A `Const` array is only read, so it may be read-only.
Int: TypeAlias = Annotated[Scalar, types.int64]
UInt: TypeAlias = Annotated[Scalar, types.uint64]
Float: TypeAlias = Annotated[Scalar, types.float32]
FloatArray: TypeAlias = Annotated[Pointer, types.Array(types.float32, 1, "C")]
IdArray: TypeAlias = Annotated[Pointer, types.Array(types.int32, 1, "C")]
UIntArray: TypeAlias = Annotated[Pointer, types.Array(types.uint64, 1, "C")]
ConstFloatArray: TypeAlias = Annotated[Pointer, types.Array(types.float32, 1, "C", readonly=True)]
ConstIdArray: TypeAlias = Annotated[Pointer, types.Array(types.int32, 1, "C", readonly=True)]
ConstByteArray: TypeAlias = Annotated[Pointer, types.Array(types.uint8, 1, "C", readonly=True)]


def _numba_type(annotation: Any) -> Any:
    if annotation is None:
        return types.void
    _, numba_type = get_args(annotation)
    return numba_type


def _as_intrinsic(write: Callable[..., Any], lanes: int) -> Callable[..., Any]:
    """Wrap `write` in the two functions that Numba asks for: one types a call, one writes it."""
    signature = inspect.signature(write)
    _, *parameters = signature.parameters.values()  # the first is `code`
    parameter_types = [_numba_type(parameter.annotation) for parameter in parameters]
    return_type = _numba_type(signature.return_annotation)

    def generate(context: Any, builder: Any, _: Any, values: Sequence[Any]) -> Any:
        arguments = []
        for numba_type, value in zip(parameter_types, values, strict=True):
            if isinstance(numba_type, types.Array):
                array = context.make_array(numba_type)(context, builder, value)
                arguments.append(Pointer(builder, array.data, lanes))
            else:
                arguments.append(value)
        result = write(Code(builder, lanes), *arguments)
        return context.get_dummy_value() if return_type == types.void else result

    def type_call(context: Any, *positional: Any, **keywords: Any) -> Any:
        # Numba passes its `context` first, where `write` has its `code`.
        _, *argument_types = signature.bind(context, *positional, **keywords).args
        if not all(map(context.can_convert, argument_types, parameter_types)):
            return None
        return return_type(*parameter_types), generate

    cast(Any, type_call).__signature__ = signature  # Numba matches keyword arguments against it
    type_call.__name__ = write.__name__
    return cast(Callable[..., Any], intrinsic(type_call))


def emitted(lanes: int = LANES) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Let kernels call a function `write(code, *arguments)`, without its first argument.

    The other parameters and the result are annotated with the types above. Arrays must match
    exactly, so a read-only, strided or float64 array in place of a `FloatArray` fails to compile.
    The function's vectors have `lanes` floats.
    """
    return lambda write: _as_intrinsic(write, lanes)
