"""64 adjacent floats of a row as one value, for kernels, or fewer of them.

numba cannot keep the sums of a loop of unknown width in registers. These it can, and LLVM maps
them to whatever vector instructions the processor has. Nothing here checks bounds.

A matrix of uint16 holds them rounded to bfloat16, for `load` and `store` alone: lanes n and n + 32
share a word, so that a shift and a mask widen them on any processor.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from negbench.kernels.compiler.jit import instructions

LANES = 64
HALF = LANES // 2
# The most lanes of which a loop can keep several sums in the processor's registers.
STRIP = LANES if "avx512f" in instructions() else 16
HALF_STRIP = min(HALF, STRIP)  # the same, for rows that are narrow
_CACHE_LINE = 64  # bytes
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_PAIRS = ir.VectorType(_INDEX, LANES // 2)
_HALF_A_WORD, _UPPER_HALF, _TO_NEAREST = (_PAIRS([n] * (LANES // 2)) for n in (16, -(2**16), 2**15))
_FLAGS = ("contract", "reassoc")


class _Lanes(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"lanes{count}")


class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.VectorType(_FLOAT, kind.count))


register_model(_Lanes)(_Model)
_lanes = _Lanes(LANES)
_FLOATS, _ROUNDED = types.float32[:, ::1], types.uint16[:, ::1]


def _instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(define))


def _place(matrix: Any) -> tuple[Any, ...]:
    """A matrix, a row and the first column."""
    return _ROUNDED if matrix.dtype == types.uint16 else _FLOATS, types.int64, types.int64


def _address(context: Any, builder: Any, kind: Any, matrix: Any, row: Any, column: Any) -> Any:
    parts = context.make_array(kind)(context, builder, matrix)
    offset = builder.add(builder.mul(row, builder.extract_value(parts.shape, 1)), column)
    held = _PAIRS if kind == _ROUNDED else _VECTOR
    return builder.bitcast(builder.gep(parts.data, [offset]), held.as_pointer())


def _lane_numbers(first: int, last: int) -> Any:
    return ir.Constant(ir.VectorType(_INDEX, last - first), list(range(first, last)))


def _everywhere(builder: Any, value: Any, kind: Any = _VECTOR) -> Any:
    first = builder.insert_element(kind(None), value, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, kind.count)(None))


@_instruction
def zeros(typing: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_VECTOR, None)


@_instruction
def zeros_like(typing: Any, values: Any) -> Any:
    return values(values), lambda context, builder, _, given: given[0].type(None)


@_instruction
def everywhere(typing: Any, value: Any) -> Any:
    return _lanes(types.float32), lambda context, builder, _, given: _everywhere(builder, *given)


@_instruction
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, place: Any) -> Any:
        held = builder.load(_address(context, builder, signature.args[0], *place), align=4)
        if held.type == _VECTOR:
            return held
        halves = builder.shl(held, _HALF_A_WORD), builder.and_(held, _UPPER_HALF)
        return builder.bitcast(builder.shuffle_vector(*halves, _lane_numbers(0, LANES)), _VECTOR)

    return _lanes(*_place(matrix)), emit


def _loader(count: int) -> Callable[..., Any]:
    def load_some(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, place: Any) -> Any:
            kind = ir.VectorType(_FLOAT, count).as_pointer()
            address = builder.bitcast(_address(context, builder, _FLOATS, *place), kind)
            return builder.load(address, align=4)

        return _Lanes(count)(_FLOATS, types.int64, types.int64), emit

    return _instruction(load_some)


load_half, load_strip, load_half_strip = map(_loader, (HALF, STRIP, HALF_STRIP))


@_instruction
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        *place, held = arguments
        if signature.args[0] == _ROUNDED:
            bits = builder.bitcast(held, ir.VectorType(_INDEX, LANES))
            lower, upper = (
                builder.add(builder.shuffle_vector(bits, bits, _lane_numbers(*half)), _TO_NEAREST)
                for half in ((0, LANES // 2), (LANES // 2, LANES))
            )
            held = builder.or_(builder.lshr(lower, _HALF_A_WORD), builder.and_(upper, _UPPER_HALF))
        address = _address(context, builder, signature.args[0], *place)
        builder.store(held, builder.bitcast(address, held.type.as_pointer()), align=4)

    return types.void(*_place(matrix), values), emit


@_instruction
def add_scaled(typing: Any, total: Any, weight: Any, values: Any) -> Any:
    """total + weight * values"""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        weights = _everywhere(builder, arguments[1], arguments[2].type)
        product = builder.fmul(weights, arguments[2], flags=_FLAGS)
        return builder.fadd(arguments[0], product, flags=_FLAGS)

    return values(values, types.float32, values), emit


@_instruction
def where_positive(typing: Any, gates: Any, values: Any) -> Any:
    """The values, or zero where the gate is at most zero."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        zero = arguments[0].type(None)
        return builder.select(builder.fcmp_ordered("<=", arguments[0], zero), zero, arguments[1])

    return values(values, values), emit


def _sum(builder: Any, values: Any) -> Any:
    kind = ir.FunctionType(_FLOAT, [_FLOAT, values.type])
    name = f"reduce.fadd.v{values.type.count}f32"
    total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.{name}")
    return builder.call(total, [_FLOAT(-0.0), values], fastmath=_FLAGS)


@_instruction
def add_up(typing: Any, values: Any) -> Any:
    return types.float32(_lanes), lambda context, builder, _, arguments: _sum(builder, *arguments)


@_instruction
def dot(typing: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _sum(builder, builder.fmul(*arguments, flags=_FLAGS))

    return types.float32(left, left), emit


@_instruction
def above(typing: Any, values: Any, bars: Any) -> Any:
    """A bit for each lane that is above its bar."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        marks = builder.fcmp_ordered(">", *arguments)
        return builder.bitcast(marks, ir.IntType(LANES))

    return types.uint64(_lanes, _lanes), emit


@_instruction
def prefetch(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Asks the cache for what `load` will read there. A place that does not exist does no harm."""

    def emit(context: Any, builder: Any, signature: Any, place: Any) -> Any:
        start = _address(context, builder, signature.args[0], *place)
        start = builder.bitcast(start, cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [start.type, _INDEX, _INDEX, _INDEX])
        ask = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for offset in range(0, LANES * signature.args[0].dtype.bitwidth // 8, _CACHE_LINE):
            builder.call(ask, [builder.gep(start, [_INDEX(offset)]), *map(_INDEX, (0, 3, 1))])

    return types.void(*_place(matrix)), emit


@_instruction
def lowest_bit(typing: Any, marks: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], cgutils.true_bit)

    return types.int64(types.uint64), emit
