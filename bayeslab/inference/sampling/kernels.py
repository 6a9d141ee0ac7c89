"""The samplers' compiled loops.

``layout`` has a row for each variable, parents first, and ``parents`` lists their parents end to
end. All tables lie end to end too, so that a cell is ``start + row * size + state``.
"""

import numpy as np

from bayeslab.compiling import kernel
from bayeslab.model.factor import Floats, Integers

SIZE, START, FIRST_PARENT, END_OF_PARENTS = range(4)
_BLOCK = 512  # samples drawn together, so that a block of every variable stays in the cache


@kernel
def draw_forward(
    layout: Integers,
    parents: Integers,
    bounds: Floats,
    log_ratios: Floats,
    weighted: Integers,
    keep: Integers,
    seed: np.uint64,
    draws: Integers,
    log_weights: Floats,
) -> None:
    """Draw by the cumulative ``bounds``, and add up the ``log_ratios`` of the cells drawn."""
    block = np.empty((len(layout), _BLOCK), np.uint16)
    cells = np.empty(_BLOCK, np.uint32)  # where each sample's row starts in the variable's table
    points = np.empty(_BLOCK)
    for begin in range(0, len(log_weights), _BLOCK):
        weights = log_weights[begin:]
        n = min(_BLOCK, len(weights))
        for variable in range(len(layout)):
            size = layout[variable, SIZE]
            states = block[variable]
            for i in range(n):
                cells[i] = 0
                states[i] = 0
                points[i] = _uniform(seed, (begin + i) * len(layout) + variable)
            for k in range(layout[variable, FIRST_PARENT], layout[variable, END_OF_PARENTS]):
                parent_size = layout[parents[k], SIZE]
                parent_states = block[parents[k]]
                for i in range(n):
                    cells[i] = cells[i] * parent_size + parent_states[i]
            for i in range(n):
                cells[i] *= size
            # The state is the number of bounds that the point has passed. Adding up truth values
            # is quicker than an "if" whose outcome is random.
            for state in range(size - 1):
                bound = bounds[layout[variable, START] + state :]
                for i in range(n):
                    states[i] += points[i] >= bound[cells[i]]
            if weighted[variable]:
                ratios = log_ratios[layout[variable, START] :]
                for i in range(n):
                    weights[i] += ratios[cells[i] + states[i]]
        for k in range(len(keep)):
            source = block[keep[k]]
            destination = draws[k, begin:]
            for i in range(n):
                destination[i] = source[i]


@kernel
def run_chain(
    layout: Integers,
    cells: Floats,
    uses: Integers,
    first_use: Integers,
    state: Integers,
    keep: Integers,
    thinning: int,
    seed: np.uint64,
    draws: Integers,
    moves: Integers,
) -> None:
    """Gibbs sampling from ``state``, recording the variables in ``keep`` after every few sweeps.

    A variable's ``uses`` are the tables that it is in, each with its stride there. ``moves``
    counts its changes of state.
    """
    at = layout[:, START].copy()  # each table's current cell
    for variable in range(len(layout)):
        for use in range(first_use[variable], first_use[variable + 1]):
            table, stride = uses[use, 0], uses[use, 1]
            at[table] += stride * state[variable]
    chances = np.empty(layout[:, SIZE].max())
    for sweep in range(draws.shape[1] * thinning):
        for variable in range(len(layout)):
            size = layout[variable, SIZE]
            old = state[variable]

            # Each state's chance given all the others: the product of the variable's tables.
            for new in range(size):
                chances[new] = 1.0
            total = 1.0
            for use in range(first_use[variable], first_use[variable + 1]):
                table, stride = uses[use, 0], uses[use, 1]
                scale = 1e100 if total < 1e-100 else 1.0  # many children must not underflow
                total = 0.0
                for new in range(size):
                    chances[new] *= scale * cells[at[table] + stride * (new - old)]
                    total += chances[new]

            # Draw a state by those chances, and move there.
            point = _uniform(seed, sweep * len(layout) + variable) * total
            new = 0
            while new < size - 1 and point >= chances[new]:
                point -= chances[new]
                new += 1
            if new != old and chances[new] > 0:
                state[variable] = new
                moves[variable] += 1
                for use in range(first_use[variable], first_use[variable + 1]):
                    table, stride = uses[use, 0], uses[use, 1]
                    at[table] += stride * (new - old)
        for k in range(len(keep)):
            draws[k, sweep // thinning] = state[keep[k]]


@kernel
def _uniform(seed: np.uint64, count: int) -> float:
    """Number ``count`` of a SplitMix64 stream. Unlike a call into NumPy, it can be inlined."""
    bits = seed + np.uint64(count) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits = bits ^ (bits >> np.uint64(31))
    mantissa = np.int64(bits >> np.uint64(11))  # the 53 bits that a float can hold
    return float(mantissa) * 2.0**-53
