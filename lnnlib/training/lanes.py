"""Teach Numba a number that is many runs at once: one run in each lane of a SIMD vector.

Each lane does exactly what a float would, in the same order, so the bits are the same.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Lanes(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"lanes{count}")


class Ones(types.Type):
    """Layer sizes that the compiler knows are all 1, so that the loops over units vanish."""


register_model(Lanes)(
    lambda manager, kind: models.PrimitiveModel(
        manager, kind, ir.VectorType(ir.DoubleType(), kind.count)
    )
)
register_model(Ones)(lambda manager, kind: models.PrimitiveModel(manager, kind, cgutils.intp_t))


@intrinsic(prefer_literal=True)
def as_lanes(_: Any, address: Any, count: Any) -> Any:
    """View the memory at `address`, which must be aligned, as numbers of `count` lanes."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(signature.return_type))

    return types.CPointer(Lanes(count.literal_value))(address, count), emit


@intrinsic
def as_ones(_: Any, length: Any) -> Any:
    return Ones("ones")(types.intp), lambda context, builder, signature, args: args[0]


def _teach(function: Any, kinds: tuple[type, ...], result: Any, emit: Callable[..., Any]) -> None:
    """Define `function` for arguments of these kinds. With no `result` it returns the first's."""

    def infer(a: Any, b: Any = None) -> Any:
        given = (a,) if b is None else (a, b)
        if len(given) == len(kinds) and all(map(isinstance, given, kinds)):
            return (result or a)(*given)
        return None

    type_callable(function)(lambda context: infer)
    lower_builtin(function, *kinds)(lambda context, builder, signature, args: emit(builder, *args))


def _arithmetic(instruction: str) -> Callable[..., Any]:
    def emit(builder: Any, left: Any, right: Any) -> Any:
        if right.type != left.type:  # a float: repeat it in every lane
            first = builder.insert_element(left.type(None), right, cgutils.int32_t(0))
            zeros = ir.VectorType(cgutils.int32_t, left.type.count)(None)
            right = builder.shuffle_vector(first, first, zeros)
        return getattr(builder, instruction)(left, right)

    return emit


def _builtin(name: str) -> Callable[..., Any]:
    def emit(builder: Any, value: Any) -> Any:
        kind, symbol = ir.FunctionType(value.type, [value.type]), f"{name}.v{value.type.count}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, symbol), [value])

    return emit


for _function, _instruction in [
    (operator.add, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
]:
    _teach(_function, (Lanes, Lanes), None, _arithmetic(_instruction))
    _teach(_function, (Lanes, types.Float), None, _arithmetic(_instruction))
_teach(abs, (Lanes,), None, _builtin("llvm.fabs"))
_teach(np.sqrt, (Lanes,), None, _builtin("llvm.sqrt"))
_teach(len, (Ones,), types.intp, lambda builder, length: length)
_teach(operator.getitem, (Ones, types.Integer), types.intp, lambda *_: cgutils.intp_t(1))
