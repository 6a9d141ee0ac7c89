"""The junction tree's compiled loops, over cliques that lie end to end in one array.

A *link* ties a clique to a smaller table: a separator, a variable's own table, or one variable. The
clique is seen as a matrix, and its cell (i, j) belongs to the cell ``outer[i] + inner[j]`` of the
small table. These two short offset lists take the place of an index for every cell.
"""

import numpy as np

from bayeslab.compiling import kernel
from bayeslab.model.factor import Floats, Integers

# The columns of a link: its clique; where the clique starts, and its shape as a matrix; where its
# offsets start; where the small table starts, and its size.
CLIQUE, START, ROWS, COLUMNS, OFFSETS, SMALL_START, SMALL_SIZE = range(7)

POSSIBLE, IMPOSSIBLE, MAY_UNDERFLOW = range(3)
_SAFE_LOG = -650.0  # the smallest normal float is about e**-708


@kernel
def fill_offsets(links: Integers, axes: Integers, first_axis: Integers, offsets: Integers) -> None:
    """``axes`` holds a size and a stride in the small table for each axis of each link's clique."""
    for i in range(len(links)):
        link = links[i]
        at, length, is_inner = link[OFFSETS] + link[ROWS], 1, True
        offsets[at] = offsets[link[OFFSETS]] = 0
        for axis in range(first_axis[i + 1] - 1, first_axis[i] - 1, -1):
            if is_inner and length == link[COLUMNS]:
                at, length, is_inner = link[OFFSETS], 1, False
            for cell in range(length, length * axes[axis, 0]):
                offsets[at + cell] = offsets[at + cell - length] + axes[axis, 1]
            length *= axes[axis, 0]


@kernel
def absorb(
    cells: Floats, floors: Floats, links: Integers, offsets: Integers, tables: Floats
) -> None:
    """Multiply each link's small table, of numbers up to 1, into its clique.

    ``floors`` bounds from below the logarithm of each clique's smallest cell that is not zero.
    """
    for i in range(len(links)):
        table = _small(tables, links[i])
        floors[links[i, CLIQUE]] += _log_smallest(table)
        _multiply(cells, links[i], offsets, table)


@kernel
def calibrate(
    cells: Floats, floors: Floats, up: Integers, down: Integers, offsets: Integers, messages: Floats
) -> int:
    """Pass messages to the roots and back, so that each clique is proportional to its posterior.

    ``up[i]`` and ``down[i]`` link the child and the parent to separator ``i``; children come first.
    """
    for i in range(len(up)):
        if floors[up[i, CLIQUE]] < _SAFE_LOG:
            return MAY_UNDERFLOW
        message = _small(messages, up[i])
        _sum_into(cells, up[i], offsets, message)
        if not _scale_to_one(message):
            return IMPOSSIBLE
        if down[i, CLIQUE] != up[i, CLIQUE]:  # a root is its own parent
            floors[down[i, CLIQUE]] += _log_smallest(message)
            _multiply(cells, down[i], offsets, message)
    reply = np.empty(len(messages))
    for i in range(len(up) - 1, -1, -1):
        if down[i, CLIQUE] != up[i, CLIQUE]:
            sent, update = _small(messages, up[i]), reply[: up[i, SMALL_SIZE]]
            _sum_into(cells, down[i], offsets, update)
            for cell in range(len(update)):
                update[cell] = update[cell] / sent[cell] if sent[cell] > 0 else 0.0
            _scale_to_one(update)
            if floors[up[i, CLIQUE]] + _log_smallest(update) < _SAFE_LOG:
                return MAY_UNDERFLOW
            _multiply(cells, up[i], offsets, update)
    return POSSIBLE


@kernel
def read_out(cells: Floats, links: Integers, offsets: Integers, marginals: Floats) -> None:
    for i in range(len(links)):
        marginal = _small(marginals, links[i])
        _sum_into(cells, links[i], offsets, marginal)
        total = 0.0
        for state in range(len(marginal)):
            total += marginal[state]
        for state in range(len(marginal)):
            marginal[state] /= total


@kernel
def for_each_draw(
    start: tuple[Floats, Floats],
    links: tuple[Integers, Integers, Integers, Integers],
    offsets: Integers,
    draws: Floats,
    beliefs: Floats,
) -> Integers:
    """Absorb each row of ``draws`` as the tables, calibrate, and read out. Returns the outcomes."""
    up, down, families, variables = links
    outcomes, messages = (
        np.empty(len(draws), np.int64),
        np.empty(up[-1, SMALL_START] + up[-1, SMALL_SIZE]),
    )
    for i in range(len(draws)):
        cells, floors = start[0].copy(), start[1].copy()
        absorb(cells, floors, families, offsets, draws[i])
        outcomes[i] = calibrate(cells, floors, up, down, offsets, messages)
        if outcomes[i] == POSSIBLE:
            read_out(cells, variables, offsets, beliefs[i])
    return outcomes


@kernel
def _small(tables: Floats, link: Integers) -> Floats:
    return tables[link[SMALL_START] : link[SMALL_START] + link[SMALL_SIZE]]


@kernel
def _multiply(cells: Floats, link: Integers, offsets: Integers, small: Floats) -> None:
    inner = offsets[link[OFFSETS] + link[ROWS] :]
    for i in range(link[ROWS]):
        row, part = cells[link[START] + i * link[COLUMNS] :], small[offsets[link[OFFSETS] + i] :]
        for j in range(link[COLUMNS]):
            row[j] *= part[inner[j]]


@kernel
def _sum_into(cells: Floats, link: Integers, offsets: Integers, small: Floats) -> None:
    for cell in range(len(small)):
        small[cell] = 0.0
    inner = offsets[link[OFFSETS] + link[ROWS] :]
    for i in range(link[ROWS]):
        row, part = cells[link[START] + i * link[COLUMNS] :], small[offsets[link[OFFSETS] + i] :]
        for j in range(link[COLUMNS]):
            part[inner[j]] += row[j]


@kernel
def _scale_to_one(table: Floats) -> bool:
    peak = 0.0
    for cell in range(len(table)):
        peak = max(peak, table[cell])
    if peak > 0:
        for cell in range(len(table)):
            table[cell] /= peak
    return peak > 0


@kernel
def _log_smallest(table: Floats) -> float:
    smallest = 1.0
    for cell in range(len(table)):
        if 0 < table[cell] < smallest:
            smallest = table[cell]
    return np.log(smallest)
