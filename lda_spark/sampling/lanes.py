"""Named operations on sixteen float32 lanes, for use inside kernels.

All the LLVM plumbing is here. LLVM lowers the vectors to whatever the CPU has, and each lane's
arithmetic is plain IEEE, so the bits are the same everywhere.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.types.misc import CPointer, VarArg
from numba.extending import intrinsic, lower_builtin, register_model, type_callable

from lda_spark.arrays.layout import CACHE_LINE, LANES, SCAN_WIDTH

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_ZEROS = ir.Constant(_FLOATS, [0.0] * LANES)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("float32x16")


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _FLOATS)


_VECTOR = _Vector()


class _Emitter:
    """An LLVM builder with the few helpers that the operations share."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self.builder, name)

    def address(self, array: Any, index: Any, lanes: int = LANES) -> Any:
        array_type, data = array
        element = self.context.get_data_type(array_type.dtype)
        if isinstance(array_type, types.Array):
            data = self.context.make_array(array_type)(self.context, self.builder, data).data
        return self.bitcast(self.gep(data, [index]), ir.VectorType(element, lanes).as_pointer())

    def read(self, array: Any, index: Any, lanes: int = LANES) -> Any:
        return self.load(self.address(array, index, lanes), align=1)

    def shuffle(self, first: Any, second: Any, lanes: Any) -> Any:
        return self.shuffle_vector(first, second, _indices(lanes))

    def splat(self, scalar: Any) -> Any:
        undefined = ir.Constant(ir.VectorType(scalar.type, LANES), ir.Undefined)
        return self.shuffle(self.insert_element(undefined, scalar, _I32(0)), undefined, [0] * LANES)

    def gather(self, table: Any, offsets: list[Any]) -> Any:
        base = self.bitcast(self.address(table, _I64(0)), ir.FloatType().as_pointer())
        items = _ZEROS
        for lane, offset in enumerate(offsets):
            items = self.insert_element(items, self.load(self.gep(base, [offset])), _I32(lane))
        return items

    def bits(self, flags: Any) -> Any:
        return self.zext(self.bitcast(flags, ir.IntType(flags.type.count)), _I64)

    def call_llvm(self, name: str, result: Any, *arguments: Any) -> Any:
        signature = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(cgutils.get_or_insert_function(self.module, signature, name), arguments)


def _indices(lanes: Any) -> Any:
    return ir.Constant(ir.VectorType(_I32, LANES), list(lanes))


def _operation(result: Any, *parameters: Any) -> Callable[[Callable[..., Any]], Any]:
    """Turn an emitting function into an operation. Numba casts the arguments to `parameters`.

    `None` stands for an array of any type, which the function receives as (type, value).
    """

    def define(emit: Callable[..., Any]) -> Any:
        def operation(*_: Any) -> None:
            raise TypeError(f"{emit.__name__} works only inside a kernel")

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            arguments = [
                (given, value) if wanted is None else context.cast(builder, value, given, wanted)
                for wanted, given, value in zip(parameters, signature.args, values, strict=True)
            ]
            emitted = emit(_Emitter(context, builder), *arguments)
            return context.get_dummy_value() if result == types.void else emitted

        operation.__name__, operation.__doc__ = emit.__name__, emit.__doc__
        type_callable(operation)(lambda _: lambda a=None, b=None, c=None, d=None: result)
        lower_builtin(operation, VarArg(types.Any))(generate)
        return operation

    return define


def _define_arithmetic(symbol: Any, instruction: str) -> None:
    type_callable(symbol)(lambda _: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    lower_builtin(symbol, _Vector, _Vector)(
        lambda context, builder, signature, values: getattr(builder, instruction)(*values)
    )


_define_arithmetic(operator.add, "fadd")
_define_arithmetic(operator.sub, "fsub")
_define_arithmetic(operator.mul, "fmul")
_define_arithmetic(operator.truediv, "fdiv")


@_operation(_VECTOR, types.float32)
def splat(emit: _Emitter, value: Any) -> Any:
    """`value` in every lane."""
    return emit.splat(value)


@_operation(_VECTOR)
def lane_numbers(emit: _Emitter) -> Any:
    return ir.Constant(_FLOATS, list(map(float, range(LANES))))


@_operation(_VECTOR, None, types.int64)
def load(emit: _Emitter, array: Any, index: Any) -> Any:
    """Sixteen items from the flat `index` on. Unsigned counts become floats."""
    items = emit.read(array, index)
    return items if array[0].dtype == types.float32 else emit.uitofp(items, _FLOATS)


@_operation(types.void, None, types.int64, _VECTOR)
def store(emit: _Emitter, array: Any, index: Any, vector: Any) -> None:
    emit.store(vector, emit.address(array, index), align=1)


@_operation(_VECTOR, _VECTOR, _VECTOR, _VECTOR, _VECTOR)
def if_at_most(emit: _Emitter, value: Any, limit: Any, then: Any, otherwise: Any) -> Any:
    """Lane by lane, `then if value <= limit else otherwise`."""
    return emit.select(emit.fcmp_ordered("<=", value, limit), then, otherwise)


@_operation(_VECTOR, None, _VECTOR)
def gather(emit: _Emitter, table: Any, indices: Any) -> Any:
    """Lane by lane, `table[index]`."""
    offsets = emit.fptosi(indices, ir.VectorType(_I32, LANES))
    return emit.gather(table, [emit.extract_element(offsets, _I32(lane)) for lane in range(LANES)])


@_operation(_VECTOR, None, None, types.int64)
def look_up(emit: _Emitter, table: Any, keys: Any, index: Any) -> Any:
    """`table[key]` for the sixteen unsigned keys from `index` on."""
    places = (emit.add(index, _I64(lane)) for lane in range(LANES))
    found = (emit.extract_element(emit.read(keys, place, 1), _I32(0)) for place in places)
    return emit.gather(table, [emit.zext(key, _I64) for key in found])


@_operation(types.void, None, types.int64, types.int64, None)
def transpose(emit: _Emitter, source: Any, start: Any, stride: Any, target: Any) -> None:
    """Write sixteen vectors, `stride` apart in `source`, as the columns of the square `target`."""
    rows = [emit.read(source, emit.add(start, emit.mul(stride, _I64(i)))) for i in range(LANES)]
    # Squares of four are turned first, and then moved whole: one instruction a shuffle on any CPU.
    for pattern in ((0, 16, 1, 17), (0, 1, 16, 17)):
        low = [quad + lane for quad in range(0, LANES, 4) for lane in pattern]
        halves = (low, [lane + 2 for lane in low])
        rows = _paired(emit, rows, pattern.index(16), halves)
    rows = [rows[i & ~3 | (0, 2, 1, 3)[i & 3]] for i in range(LANES)]
    for size in (4, 8):
        low = [lane + LANES - size if lane & size else lane for lane in range(LANES)]
        rows = _paired(emit, rows, size, (low, [lane + size for lane in low]))
    for i, row in enumerate(rows):
        emit.store(row, emit.address(target, _I64(i * LANES)), align=1)


def _paired(emit: _Emitter, rows: list[Any], apart: int, halves: Any) -> list[Any]:
    """Each two rows that are so far apart, shuffled by the first half and by the second."""
    return [
        emit.shuffle(rows[i & ~apart], rows[i | apart], halves[bool(i & apart)])
        for i in range(LANES)
    ]


@_operation(types.float32, _VECTOR)
def lane_sum(emit: _Emitter, vector: Any) -> Any:
    """The sum of the lanes, by halving."""
    for half in (8, 4, 2, 1):
        vector = emit.fadd(vector, emit.shuffle(vector, vector, [i ^ half for i in range(LANES)]))
    return emit.extract_element(vector, _I32(0))


@_operation(_VECTOR, _VECTOR)
def running_sums(emit: _Emitter, vector: Any) -> Any:
    """Each lane plus all the lanes before it."""
    for shift in (1, 2, 4, 8):
        earlier = [lane - shift if lane >= shift else LANES for lane in range(LANES)]
        vector = emit.fadd(vector, emit.shuffle(vector, _ZEROS, earlier))
    return vector


@_operation(types.int64, _VECTOR, types.float32)
def first_above(emit: _Emitter, vector: Any, limit: Any) -> Any:
    """The first lane that exceeds `limit`, or 64 if none does."""
    above = emit.fcmp_ordered(">", vector, emit.splat(limit))
    return emit.cttz(emit.bits(above), cgutils.false_bit)


@_operation(types.int64, None, types.int64, types.uint16)
def first_equal(emit: _Emitter, keys: Any, index: Any, key: Any) -> Any:
    """Which of the sixteen uint16 keys from `index` on is the first `key`, or 64 if none is."""
    equal = emit.icmp_unsigned("==", emit.read(keys, index), emit.splat(key))
    return emit.cttz(emit.bits(equal), cgutils.false_bit)


@_operation(types.uint64, None, types.int64)
def non_zero_bits(emit: _Emitter, array: Any, index: Any) -> Any:
    """A bit for each of the 64 integers from `index` on, set where it is not zero."""
    items = emit.read(array, index, SCAN_WIDTH)
    return emit.bits(emit.icmp_unsigned("!=", items, ir.Constant(items.type, None)))


@_operation(types.int64, types.uint64)
def lowest_bit(emit: _Emitter, bits: Any) -> Any:
    return emit.cttz(bits, cgutils.true_bit)


@_operation(types.void, None, types.int64)
def prefetch(emit: _Emitter, array: Any, index: Any) -> None:
    """Start to fetch the cache line of the flat `index`."""
    address = emit.bitcast(emit.address(array, index), cgutils.voidptr_t)
    emit.call_llvm("llvm.prefetch.p0", ir.VoidType(), address, _I32(0), _I32(3), _I32(1))


@_operation(types.uint64, types.uint64)
def following(emit: _Emitter, index: Any) -> Any:
    """`index + 1`, hidden from LLVM. Unrolling a short loop costs time to compile and to run."""
    signature = ir.FunctionType(_I64, [_I64])
    return emit.asm(signature, "", "=r,0", [emit.add(index, _I64(1))], side_effect=False)


@intrinsic(prefer_literal=True)  # type: ignore[untyped-decorator]
def on_stack(_: Any, size: Any, kind: Any) -> Any:
    """Aligned zeros of a numpy type, as many as a constant says. They alias nothing."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = context.get_data_type(kind.dtype)
        with builder.goto_entry_block():
            items = builder.alloca(ir.ArrayType(element, size.literal_value))
        items.align = CACHE_LINE
        cgutils.memset(builder, items, _I64(size.literal_value * kind.dtype.bitwidth // 8), 0)
        return builder.bitcast(items, element.as_pointer())

    return CPointer(kind.dtype)(size, kind), generate


def _pointer_cast(element: Any) -> Any:
    def pointer(emit: _Emitter, address: Any) -> Any:
        """The items at a numpy array's `ctypes.data`. The caller keeps the array alive."""
        return emit.inttoptr(address, emit.context.get_data_type(element).as_pointer())

    return _operation(CPointer(element), types.uint64)(pointer)


uint16_at, uint32_at, int64_at = map(_pointer_cast, (types.uint16, types.uint32, types.int64))
