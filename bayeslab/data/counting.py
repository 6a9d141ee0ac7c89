"""The compiled counting kernel.

Each state of each variable has a bit set with one bit per row, and a cell of a table is the number
of bits set in an AND. A blank has no bit in any set, so every table counts just the rows that are
complete for it. Past a few hundred cells, one scan of the rows is quicker than an AND for each.
"""

import numpy as np
from numpy.typing import NDArray

from bayeslab.compiling import kernel, popcount
from bayeslab.data.values import BLANK, Codes
from bayeslab.model.factor import Integers

Bits = NDArray[np.uint64]

_MAX_CELLS_BY_BITS = 256


def bit_sets(codes: Codes, sizes: Integers) -> Bits:
    """A row of bits for each state, the states of one variable after those of the one before."""
    n_rows = codes.shape[1]
    packed = np.zeros((sizes.sum(), -(-n_rows // 64) * 8), np.uint8)
    for column, size, end in zip(codes, sizes, np.cumsum(sizes), strict=True):
        holds = column == np.arange(size, dtype=np.uint8)[:, None]
        packed[end - size : end, : -(-n_rows // 8)] = np.packbits(holds, axis=1)
    return packed.view(np.uint64)


@kernel
def crosstabs(
    codes: Codes, bits: Bits, layout: Integers, variables: Integers, n_given: int
) -> Integers:
    """Count one variable against each of several others, within each stratum of a given set.

    ``variables`` lists the given ones, then the one, then the others. ``layout`` has a row for each
    variable: its size, its first bit set, and whether it has blanks. The result has the axes
    (other, stratum, state of the one, state of the other), the last padded with zeros.
    """
    shared, others = variables[: n_given + 1], variables[n_given + 1 :]
    n_groups, widest = 1, 1
    for variable in shared:
        n_groups *= layout[variable, 0]
    for other in others:
        widest = max(widest, layout[other, 0])
    tables = np.zeros((len(others), n_groups, widest), np.int32)
    if n_groups * widest <= _MAX_CELLS_BY_BITS:
        _count_bits(bits, layout, shared, others, tables)
    else:
        _count_rows(codes, layout, shared, others, tables)
    size = layout[shared[-1], 0]
    return tables.reshape((len(others), n_groups // size, size, widest))


@kernel
def _count_bits(
    bits: Bits, layout: Integers, shared: Integers, others: Integers, tables: Integers
) -> None:
    """Visit the groups depth first, so that groups share their ANDs and empty ones end early."""
    last = len(shared) - 1
    masks = np.empty((last + 2, bits.shape[1]), np.uint64)
    masks[0] = ~np.uint64(0)
    states = np.zeros(last + 1, np.int64)
    depth = 0
    while depth >= 0:
        size, first = layout[shared[depth], 0], layout[shared[depth], 1]
        if states[depth] == size:
            states[depth] = 0
            depth -= 1
            continue
        rows = _intersect(masks[depth], bits[first + states[depth]], masks[depth + 1])
        states[depth] += 1
        if rows and depth < last:
            depth += 1
        elif rows:
            group = 0
            for level in range(last + 1):
                group = group * layout[shared[level], 0] + states[level] - 1
            for i in range(len(others)):
                size, first = layout[others[i], 0], layout[others[i], 1]
                counted = size if layout[others[i], 2] else size - 1
                rest = rows
                for state in range(counted):
                    tables[i, group, state] = _overlap(masks[last + 1], bits[first + state])
                    rest -= tables[i, group, state]
                if counted < size:  # without blanks, the last state has all the other rows
                    tables[i, group, counted] = rest


@kernel
def _intersect(a: Bits, b: Bits, both: Bits) -> int:
    total = 0
    for word in range(len(a)):
        both[word] = a[word] & b[word]
        total += popcount(both[word])
    return total


@kernel
def _overlap(a: Bits, b: Bits) -> int:
    total = 0
    for word in range(len(a)):
        total += popcount(a[word] & b[word])
    return total


@kernel
def _count_rows(
    codes: Codes, layout: Integers, shared: Integers, others: Integers, tables: Integers
) -> None:
    groups = np.zeros(codes.shape[1], np.int32)
    for variable in shared:
        column, size = codes[variable], layout[variable, 0]
        for row in range(len(groups)):
            complete = (groups[row] >= 0) & (column[row] != BLANK)
            groups[row] = groups[row] * size + column[row] if complete else -1
    for i in range(len(others)):
        column, table = codes[others[i]], tables[i]
        for row in range(len(groups)):
            if groups[row] >= 0 and column[row] != BLANK:
                table[np.uint32(groups[row]), column[row]] += 1
