"""Functions with the same bits on every CPU, from + - x / in a fixed order.

Libraries' logarithms and digammas differ in their last bits, and these results feed draws.
"""

import numpy as np

from lda_spark.arrays.layout import Array

_SHIFT = 10
_CENTRE = 0.7071067811865476
_LOG_2 = 0.6931471805599453


def digamma(x: Array) -> Array:
    """By the recurrence up to x + 10, and there the asymptotic series."""
    recurrence = sum(1 / (x + i) for i in range(_SHIFT))
    x = x + _SHIFT
    r = 1 / (x * x)
    series = r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * (1 / 240 - r / 132))))
    return portable_log(x) - 0.5 / x - series - recurrence  # type: ignore[no-any-return]


def portable_log(x: Array) -> Array:
    """The natural logarithm of positive numbers."""
    mantissa, exponent = np.frexp(x)
    ratio = (mantissa - _CENTRE) / (mantissa + _CENTRE)
    square, series = ratio * ratio, np.zeros_like(ratio)
    for odd in range(21, 0, -2):
        series = series * square + 1 / odd
    return 2 * ratio * series + (exponent - 0.5) * _LOG_2
