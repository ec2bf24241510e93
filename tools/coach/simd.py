"""Numba intrinsics that treat a whole row of a float32 table as one SIMD vector.

Equivalent loops run several times slower, because the compiler can't prove that rows don't alias.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self, lane_count: int) -> None:
        self.vector = ir.VectorType(ir.FloatType(), lane_count)
        super().__init__(f"lanes({lane_count})")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector_type: _VectorType) -> None:
        super().__init__(manager, vector_type, vector_type.vector)


def _get_row_pointer(context: Any, builder: Any, signature: Any, arguments: Any, vector_type: _VectorType) -> Any:
    """Return a `vector_type` pointer to row `arguments[1]` of the table `arguments[0]`.

    The table must be C-contiguous, and its width must equal the vector's lane count.
    """
    table_pointer = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    element_offset = builder.mul(arguments[1], arguments[1].type(vector_type.vector.count))
    return builder.bitcast(builder.gep(table_pointer, [element_offset]), vector_type.vector.as_pointer())


def _resolve_load_types(_: Any, table_type: Any, row_index_type: Any, width_type: Any) -> Any:
    if not isinstance(width_type, types.IntegerLiteral):
        return None
    vector_type = _VectorType(width_type.literal_value)

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_get_row_pointer(context, builder, signature, arguments, vector_type), align=4)

    return vector_type(table_type, types.intp, width_type), generate_code


def _resolve_store_types(_: Any, table_type: Any, row_index_type: Any, vector_type: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _get_row_pointer(context, builder, signature, arguments, vector_type), align=4)

    return types.none(table_type, types.intp, vector_type), generate_code


def _make_elementwise_intrinsic(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """Create an intrinsic that applies `operation` elementwise. A scalar second operand is broadcast to every lane."""

    def resolve_types(_: Any, vector_type: Any, operand_type: Any) -> Any:
        def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            left_operand, right_operand = arguments
            if operand_type != vector_type:
                scalar_vector = builder.insert_element(
                    vector_type.vector(ir.Undefined), right_operand, ir.IntType(32)(0)
                )
                right_operand = builder.shuffle_vector(
                    scalar_vector, scalar_vector, ir.VectorType(ir.IntType(32), vector_type.vector.count)(None)
                )
            return operation(builder, left_operand, right_operand)

        return vector_type(vector_type, vector_type if operand_type == vector_type else types.float32), generate_code

    return intrinsic(resolve_types)


load_vector = intrinsic(prefer_literal=True)(_resolve_load_types)
store_vector = intrinsic(_resolve_store_types)
add_vectors = _make_elementwise_intrinsic(lambda builder, left, right: builder.fadd(left, right))
divide_vectors = _make_elementwise_intrinsic(lambda builder, left, right: builder.fdiv(left, right))
max_vectors = _make_elementwise_intrinsic(
    lambda builder, left, right: builder.select(builder.fcmp_ordered(">", left, right), left, right)
)
