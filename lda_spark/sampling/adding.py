"""The kernel of `add_counts`. It stands apart so that merely holding counts needs no numba."""

import numpy as np

from lda_spark.arrays.layout import SCAN_WIDTH, Array
from lda_spark.sampling.compiler import ONE, ZERO, kernel
from lda_spark.sampling.lanes import (
    following,
    int64_at,
    lowest_bit,
    non_zero_bits,
    uint16_at,
    uint32_at,
)


@kernel
def add_rows(
    parts: Array, row: Array, is_touched: Array, offsets: Array, topics: Array, values: Array
) -> None:
    """Bytes mark the cells of `row` that a word has, since they are quicker to scan."""
    filled = ZERO
    offsets[0] = 0
    for word in range(len(offsets) - 1):
        for part in range(len(parts)):
            bounds, columns = uint32_at(parts[part, 0]), uint16_at(parts[part, 1])
            amounts, step = int64_at(parts[part, 2]), parts[part, 3]
            cell, end = np.uint64(bounds[word]), np.uint64(bounds[word + 1])
            while cell < end:
                column = columns[cell]
                row[column] += amounts[cell * step]
                is_touched[column] = 1
                cell = following(cell)
        first = 0
        while first < len(row):
            bits = non_zero_bits(is_touched, first)
            while bits:
                topic = np.uint64(first + lowest_bit(bits))
                topics[filled], values[filled] = topic, row[topic]
                filled += np.uint64(row[topic] != 0)
                row[topic], is_touched[topic] = 0, 0
                bits &= bits - ONE
            first += SCAN_WIDTH
        offsets[word + 1] = filled
