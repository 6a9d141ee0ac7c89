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
SAFE_LOG = -650.0  # the smallest normal float is about e**-708


@kernel
def fill_offsets(links: Integers, axes: Integers, first_axis: Integers, offsets: Integers) -> None:
    """``axes`` holds a size and a stride in the small table for each axis of each link's clique."""
    for i in range(len(links)):
        link = links[i]
        outer = link[OFFSETS]
        inner = outer + link[ROWS]
        offsets[outer] = 0
        offsets[inner] = 0
        # From the last axis to the first: the inner list until it is full, then the outer one.
        start = inner
        length = 1
        for axis in range(first_axis[i + 1] - 1, first_axis[i] - 1, -1):
            if start == inner and length == link[COLUMNS]:
                start = outer
                length = 1
            size, stride = axes[axis, 0], axes[axis, 1]
            for cell in range(length, length * size):
                offsets[start + cell] = offsets[start + cell - length] + stride
            length *= size


@kernel
def absorb(
    cells: Floats, floors: Floats, links: Integers, offsets: Integers, tables: Floats
) -> None:
    """Multiply each link's small table, of numbers up to 1, into its clique.

    ``floors`` bounds from below the logarithm of each clique's smallest cell that is not zero.
    """
    for i in range(len(links)):
        table = _small_table(tables, links[i])
        floors[links[i, CLIQUE]] += _log_smallest(table)
        _multiply(cells, links[i], offsets, table)


@kernel
def calibrate(
    cells: Floats, floors: Floats, up: Integers, down: Integers, offsets: Integers, messages: Floats
) -> int:
    """Pass messages to the roots and back, so that each clique is proportional to its posterior.

    ``up[i]`` and ``down[i]`` link the child and the parent to separator ``i``; children come first.
    """
    outcome = _collect(cells, floors, up, down, offsets, messages)
    if outcome != POSSIBLE:
        return outcome
    return _distribute(cells, floors, up, down, offsets, messages)


@kernel
def _collect(
    cells: Floats, floors: Floats, up: Integers, down: Integers, offsets: Integers, messages: Floats
) -> int:
    """Each clique sums itself onto its separator, and multiplies that into its parent."""
    for i in range(len(up)):
        child, parent = up[i, CLIQUE], down[i, CLIQUE]
        if floors[child] < SAFE_LOG:
            return MAY_UNDERFLOW
        message = _small_table(messages, up[i])
        _sum_into(cells, up[i], offsets, message)
        floor = rescale(message)
        if floor == -np.inf:
            return IMPOSSIBLE
        if parent != child:  # a root is its own parent
            floors[parent] += floor
            _multiply(cells, down[i], offsets, message)
    return POSSIBLE


@kernel
def _distribute(
    cells: Floats, floors: Floats, up: Integers, down: Integers, offsets: Integers, messages: Floats
) -> int:
    """Each parent tells its child what it believes, divided by what the child told it."""
    room = np.empty(len(messages))
    for i in range(len(up) - 1, -1, -1):
        child, parent = up[i, CLIQUE], down[i, CLIQUE]
        if parent == child:
            continue
        sent = _small_table(messages, up[i])
        reply = room[: up[i, SMALL_SIZE]]
        _sum_into(cells, down[i], offsets, reply)
        for cell in range(len(reply)):
            reply[cell] = reply[cell] / sent[cell] if sent[cell] > 0 else 0.0
        if floors[child] + rescale(reply) < SAFE_LOG:
            return MAY_UNDERFLOW
        _multiply(cells, up[i], offsets, reply)
    return POSSIBLE


@kernel
def read_out(cells: Floats, links: Integers, offsets: Integers, marginals: Floats) -> None:
    for i in range(len(links)):
        marginal = _small_table(marginals, links[i])
        _sum_into(cells, links[i], offsets, marginal)
        total = 0.0
        for state in range(len(marginal)):
            total += marginal[state]
        for state in range(len(marginal)):
            marginal[state] /= total


@kernel
def for_each_draw(
    start_cells: Floats,
    start_floors: Floats,
    links: tuple[Integers, Integers, Integers, Integers],
    offsets: Integers,
    draws: Floats,
    beliefs: Floats,
) -> Integers:
    """Absorb each row of ``draws`` as the tables, calibrate, and read out. Returns the outcomes."""
    up, down, families, variables = links
    outcomes = np.empty(len(draws), np.int64)
    messages = np.empty(up[-1, SMALL_START] + up[-1, SMALL_SIZE])
    for i in range(len(draws)):
        cells, floors = start_cells.copy(), start_floors.copy()
        absorb(cells, floors, families, offsets, draws[i])
        outcomes[i] = calibrate(cells, floors, up, down, offsets, messages)
        if outcomes[i] == POSSIBLE:
            read_out(cells, variables, offsets, beliefs[i])
    return outcomes


@kernel
def _small_table(tables: Floats, link: Integers) -> Floats:
    return tables[link[SMALL_START] : link[SMALL_START] + link[SMALL_SIZE]]


@kernel
def _multiply(cells: Floats, link: Integers, offsets: Integers, small: Floats) -> None:
    inner = offsets[link[OFFSETS] + link[ROWS] :]
    for i in range(link[ROWS]):
        row = cells[link[START] + i * link[COLUMNS] :]
        part = small[offsets[link[OFFSETS] + i] :]
        for j in range(link[COLUMNS]):
            row[j] *= part[inner[j]]


@kernel
def _sum_into(cells: Floats, link: Integers, offsets: Integers, small: Floats) -> None:
    for cell in range(len(small)):
        small[cell] = 0.0
    inner = offsets[link[OFFSETS] + link[ROWS] :]
    for i in range(link[ROWS]):
        row = cells[link[START] + i * link[COLUMNS] :]
        part = small[offsets[link[OFFSETS] + i] :]
        for j in range(link[COLUMNS]):
            part[inner[j]] += row[j]


@kernel
def _log_smallest(table: Floats) -> float:
    smallest = 1.0
    for cell in range(len(table)):
        if 0 < table[cell] < smallest:
            smallest = table[cell]
    return np.log(smallest)


@kernel
def rescale(table: Floats) -> float:
    """Divide by the largest cell. Returns ``_log_smallest``, or minus infinity if all are zero."""
    peak = 0.0
    for cell in range(len(table)):
        peak = max(peak, table[cell])
    if peak == 0:
        return -np.inf
    for cell in range(len(table)):
        table[cell] /= peak
    return _log_smallest(table)
