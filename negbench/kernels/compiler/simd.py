"""64 adjacent floats of a row as one value, for kernels.

numba cannot keep the sums of a loop of unknown width in registers. These it can, and LLVM maps
them to whatever vector instructions the processor has. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 64
_FLOAT, _INDEX = ir.FloatType(), ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_FLAGS = ("contract", "reassoc")


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("lanes")


class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


register_model(_Lanes)(_Model)
_lanes, _row_major = _Lanes(), types.float32[:, ::1]
_PLACE = _row_major, types.int64, types.int64  # a matrix, a row and the first column


def _instruction(define: Callable[..., Any]) -> Callable[..., Any]:
    return cast(Callable[..., Any], intrinsic(define))


def _address(context: Any, builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    parts = context.make_array(_row_major)(context, builder, matrix)
    offset = builder.add(builder.mul(row, builder.extract_value(parts.shape, 1)), column)
    return builder.bitcast(builder.gep(parts.data, [offset]), _VECTOR.as_pointer())


@_instruction
def zeros(typing: Any) -> Any:
    return _lanes(), lambda *_: ir.Constant(_VECTOR, None)


@_instruction
def load(typing: Any, matrix: Any, row: Any, column: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, place: Any) -> Any:
        return builder.load(_address(context, builder, *place), align=4)

    return _lanes(*_PLACE), emit


@_instruction
def store(typing: Any, matrix: Any, row: Any, column: Any, values: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        builder.store(arguments[3], _address(context, builder, *arguments[:3]), align=4)

    return types.void(*_PLACE, _lanes), emit


@_instruction
def add_scaled(typing: Any, total: Any, weight: Any, values: Any) -> Any:
    """total + weight * values"""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), arguments[1], _INDEX(0))
        everywhere = ir.Constant(ir.VectorType(_INDEX, LANES), None)
        weights = builder.shuffle_vector(first, first, everywhere)
        product = builder.fmul(weights, arguments[2], flags=_FLAGS)
        return builder.fadd(arguments[0], product, flags=_FLAGS)

    return _lanes(_lanes, types.float32, _lanes), emit


@_instruction
def dot(typing: Any, left: Any, right: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        kind, name = ir.FunctionType(_FLOAT, [_FLOAT, _VECTOR]), f"reduce.fadd.v{LANES}f32"
        total = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.{name}")
        products = builder.fmul(*arguments, flags=_FLAGS)
        return builder.call(total, [_FLOAT(-0.0), products], fastmath=_FLAGS)

    return types.float32(_lanes, _lanes), emit
