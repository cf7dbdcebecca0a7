"""The steps of a network that are not matrix products, each beside its derivative.

All write into their first argument, in float32 or float64.
"""

import numpy as np

from molgauge_gm.unrooted.batches import Bonds
from molgauge_structures import Floats, Ints, kernel

# As float32, so that they do not widen the arithmetic.
_HALF, _ONE, _TWO, _FOUR = np.array([0.5, 1, 2, 4], np.float32)


@kernel
def activate(out: Floats, sums: Floats) -> None:
    """x (1 + x / √(x² + 2)) / 2: shaped like SiLU, but without an exponential it vectorises."""
    for row in range(len(out)):
        for unit in range(out.shape[1]):
            x = sums[row, unit]
            out[row, unit] = _HALF * x * (_ONE + x / np.sqrt(x * x + _TWO))


@kernel
def activate_backward(slopes: Floats, sums: Floats) -> None:
    for row in range(len(slopes)):
        for unit in range(slopes.shape[1]):
            x = sums[row, unit]
            ratio = x / np.sqrt(x * x + _TWO)
            slopes[row, unit] *= _HALF * (_ONE + ratio * (_TWO - ratio * ratio))


@kernel
def positive(values: Floats) -> None:
    """(x + √(x² + 4)) / 2, which is near x once x is large. Its slope is y² / (y² + 1)."""
    for row in range(len(values)):
        for unit in range(values.shape[1]):
            x = values[row, unit]
            values[row, unit] = _HALF * (x + np.sqrt(x * x + _FOUR))


@kernel
def aggregate(
    sums: Floats, own: Floats, sent: Floats, gates: Floats, atoms: Ints, source: Ints, bonds: Bonds
) -> None:
    """For each atom: own + bias + Σ (1 + gate of the bond) sent by the neighbour.

    `source` gives each atom's row in `own` and `sent`. The bias is the last row of `gates`.
    """
    first, neighbour, kinds = bonds
    for row in range(len(sums)):
        atom = atoms[row]
        itself, bias = source[atom], len(gates) - 1
        for unit in range(sums.shape[1]):
            sums[row, unit] = own[itself, unit] + gates[bias, unit]
        for bond in range(first[atom], first[atom + 1]):
            other, kind = source[neighbour[bond]], kinds[bond]
            for unit in range(sums.shape[1]):
                sums[row, unit] += (_ONE + gates[kind, unit]) * sent[other, unit]


@kernel
def aggregate_backward(
    d_own: Floats,
    d_sent: Floats,
    d_gates: Floats,
    d_sums: Floats,
    sent: Floats,
    gates: Floats,
    atoms: Ints,
    source: Ints,
    bonds: Bonds,
) -> None:
    first, neighbour, kinds = bonds
    for row in range(len(d_sums)):
        atom = atoms[row]
        itself, bias = source[atom], len(gates) - 1
        for unit in range(d_sums.shape[1]):
            d_own[itself, unit] += d_sums[row, unit]
            d_gates[bias, unit] += d_sums[row, unit]
        for bond in range(first[atom], first[atom + 1]):
            other, kind = source[neighbour[bond]], kinds[bond]
            for unit in range(d_sums.shape[1]):
                d_sent[other, unit] += (_ONE + gates[kind, unit]) * d_sums[row, unit]
            for unit in range(d_sums.shape[1]):
                d_gates[kind, unit] += sent[other, unit] * d_sums[row, unit]


@kernel
def add_rows(out: Floats, to: Ints, values: Floats, source: Ints) -> None:
    """out[to] += values[source], with repeats. Swapping the pairs gives the derivative."""
    for pair in range(len(to)):
        row, other = to[pair], source[pair]
        for unit in range(out.shape[1]):
            out[row, unit] += values[other, unit]
