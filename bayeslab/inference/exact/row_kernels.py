"""Compiled variable elimination, once for each row of a table, whatever that row leaves blank.

Variables are numbered in the order of their elimination. Each hidden variable has a *bucket*: a
table, in logarithms, over itself and some later ones. Once it is summed out, its bucket holds its
plain probabilities given those later ones, so the buckets together are the row's whole posterior.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from bayeslab.compiling import bare_kernel, kernel
from bayeslab.data.values import BLANK, Codes
from bayeslab.model.factor import Floats, Integers

MAX_CELLS = 2**22
_MAX_WIDTH = 23

# A call would copy the description of every array in ``Tables`` and ``Buckets``.
_inlined = partial(bare_kernel, forceinline=True)


class Tables(NamedTuple):
    """A network in flat arrays. The targets are the variables from ``first_target`` on."""

    sizes: Integers
    children_first: Integers
    family_starts: Integers
    members: Integers  # of each family, the child last
    table_starts: Integers
    logs: Floats
    first_target: int


class Buckets(NamedTuple):
    """Room to work in. A variable of width 0 is observed, or cannot matter."""

    needed: Integers  # whether a variable is a target, is observed, or is an ancestor of one such
    widths: Integers  # the number of variables in each bucket
    scopes: Integers  # those variables in rising order, so the bucket's owner comes first
    starts: Integers  # of each bucket, in ``cells`` and in ``spare``
    strides: Integers  # by variable, in the table that is being lined up; zero between uses
    places: Integers  # for each cell of a bucket's first slice, its cell in that table
    cells: Floats
    spare: Floats
    message: Floats


def buckets_for(n: int) -> Buckets:
    """Memory that is never touched is never taken."""
    return Buckets(
        needed=np.zeros(n + 1, np.int64),
        widths=np.zeros(n + 1, np.int64),
        scopes=np.zeros((n, _MAX_WIDTH), np.int64),
        starts=np.zeros(n + 1, np.int64),
        strides=np.zeros(n + 1, np.int64),
        places=np.empty(MAX_CELLS, np.uint32),
        cells=np.empty(MAX_CELLS),
        spare=np.empty(MAX_CELLS),
        message=np.empty(MAX_CELLS),
    )


@kernel
def posteriors(
    net: Tables,
    work: Buckets,
    rows: Codes,
    marginals: Floats,
    best: Codes,
    weights: Floats,
    counts: Floats,
) -> Floats:
    """Each row's log-probability, or NaN if it is too large to solve.

    Fills in the targets' ``marginals``, end to end, and their ``best`` joint state. If ``counts``
    is not empty, each family's posterior is added to it, times the row's weight, in the layout of
    the tables.
    """
    results = np.empty(len(rows))
    for row_number in range(len(rows)):
        results[row_number] = _eliminate(net, work, rows[row_number])
        if np.isfinite(results[row_number]):
            _best_states(net, work, best[row_number])
            first_needed = 0 if len(counts) else net.first_target
            _propagate(net, work, first_needed)
            _read_marginals(net, work, marginals[row_number])
            if len(counts):
                _add_counts(net, work, rows[row_number], weights[row_number], counts)
    return results


@kernel
def chances(net: Tables, work: Buckets, rows: Codes, candidates: Codes) -> Floats:
    """The posterior of each candidate, which have the axes (row, candidate, target)."""
    results = np.full(candidates.shape[:2], np.nan)
    for row_number in range(len(rows)):
        if np.isfinite(_eliminate(net, work, rows[row_number])):
            for candidate in range(candidates.shape[1]):
                chance = 1.0
                for variable in range(net.first_target, len(net.sizes)):
                    cell = _cell(net, work, variable, candidates[row_number, candidate], 0)
                    chance *= work.cells[work.starts[variable] + cell]
                results[row_number, candidate] = chance
    return results


@_inlined
def _eliminate(net: Tables, work: Buckets, row: Codes) -> float:
    """Sum out every hidden variable. Returns the row's log-probability."""
    if not _lay_out(net, work, row):
        return np.nan
    cells = work.cells
    for cell in range(work.starts[-1]):
        cells[cell] = 0.0

    # Each table goes into the bucket of its first hidden variable. With none, it is a number.
    total = 0.0
    for variable in range(len(row)):
        if work.needed[variable]:
            bucket, at = _line_up_family(net, work, row, variable)
            if bucket < 0:
                total += net.logs[at]
            else:
                _add_to_bucket(net, work, bucket, cells, net.logs, at)

    # So does what is left of each bucket, once its owner is summed out.
    for variable in range(len(row)):
        if work.widths[variable]:
            start, end = work.starts[variable], work.starts[variable + 1]
            step = (end - start) // net.sizes[variable]
            _sum_out(work.message, cells, start, end, step)
            if work.widths[variable] == 1:
                total += work.message[0]
            else:
                _add_to_bucket(
                    net, work, _line_up_message(net, work, variable), cells, work.message, 0
                )
    return total


@_inlined
def _sum_out(sums: Floats, cells: Floats, start: int, end: int, step: int) -> None:
    """Sum a bucket over its first axis, in logarithms. Each cell becomes its share of its sum."""
    _maximise(sums, cells, start, end, step)
    for j in range(step):
        peak = sums[j]  # taken out first, so that nothing rounds to zero
        mass = 0.0
        for cell in range(start + j, end, step):
            cells[cell] = np.exp(cells[cell] - peak) if cells[cell] > -np.inf else 0.0
            mass += cells[cell]
        if mass > 0:
            sums[j] = peak + np.log(mass)
            for cell in range(start + j, end, step):
                cells[cell] /= mass


@_inlined
def _lay_out(net: Tables, work: Buckets, row: Codes) -> bool:
    """Find each bucket's variables and its place. A blank with nothing seen below it needs none."""
    for variable in range(len(row)):
        work.needed[variable] = row[variable] != BLANK or variable >= net.first_target
        work.widths[variable] = 0
    for variable in net.children_first:
        if work.needed[variable]:
            family = net.members[net.family_starts[variable] : net.family_starts[variable + 1]]
            bucket = len(row)
            for member in family:
                work.needed[member] = 1
                if row[member] == BLANK:
                    bucket = min(bucket, member)
            for member in family:
                if row[member] == BLANK and not _include(work, bucket, member):
                    return False
    for variable in range(len(row)):
        cells = 1 if work.widths[variable] else 0
        for axis in range(work.widths[variable]):
            cells = min(cells * net.sizes[work.scopes[variable, axis]], MAX_CELLS + 1)
            # The bucket of its second variable will take what is left of this one.
            if axis > 0 and not _include(
                work, work.scopes[variable, 1], work.scopes[variable, axis]
            ):
                return False
        work.starts[variable + 1] = work.starts[variable] + cells
    return work.starts[-1] <= MAX_CELLS


@_inlined
def _include(work: Buckets, bucket: int, variable: int) -> bool:
    """Add a variable to a bucket's sorted scope, if there is room."""
    width = work.widths[bucket]
    place = width
    while place > 0 and work.scopes[bucket, place - 1] >= variable:
        place -= 1
    if place < width and work.scopes[bucket, place] == variable:
        return True
    if width == _MAX_WIDTH:
        return False
    for axis in range(width, place, -1):
        work.scopes[bucket, axis] = work.scopes[bucket, axis - 1]
    work.scopes[bucket, place] = variable
    work.widths[bucket] += 1
    return True


@_inlined
def _line_up_family(net: Tables, work: Buckets, row: Codes, variable: int) -> tuple[int, int]:
    """The bucket that takes a variable's table, or -1, and where the row's part of it starts."""
    bucket = len(row)
    at = net.table_starts[variable]
    stride = 1
    for i in range(net.family_starts[variable + 1] - 1, net.family_starts[variable] - 1, -1):
        member = net.members[i]
        if row[member] == BLANK:
            bucket = min(bucket, member)
            work.strides[member] = stride
        else:
            at += stride * row[member]
        stride *= net.sizes[member]
    if bucket == len(row):
        return -1, at
    return bucket, at


@_inlined
def _line_up_message(net: Tables, work: Buckets, variable: int) -> int:
    """The bucket that takes what is left when a variable is summed out."""
    stride = 1
    for axis in range(work.widths[variable] - 1, 0, -1):
        work.strides[work.scopes[variable, axis]] = stride
        stride *= net.sizes[work.scopes[variable, axis]]
    return work.scopes[variable, 1]


@_inlined
def _fill_places(net: Tables, work: Buckets, bucket: int) -> tuple[int, int]:
    """Line a bucket up with the smaller table whose ``strides`` are set.

    Returns the cells in each slice of the bucket, one for each state of its owner, and the step from
    one slice to the next in the smaller table.
    """
    places = work.places
    places[0] = 0
    length = 1
    for axis in range(work.widths[bucket] - 1, 0, -1):
        member = work.scopes[bucket, axis]
        stride = work.strides[member]
        work.strides[member] = 0
        later = places[length:]
        for cell in range(length * (net.sizes[member] - 1)):
            later[cell] = places[cell] + stride
        length *= net.sizes[member]
    step = work.strides[bucket]
    work.strides[bucket] = 0
    return length, step


@_inlined
def _add_to_bucket(
    net: Tables, work: Buckets, bucket: int, cells: Floats, small: Floats, at: int
) -> None:
    length, step = _fill_places(net, work, bucket)
    for state in range(net.sizes[bucket]):
        large = cells[work.starts[bucket] + state * length :]
        part = small[at + state * step :]
        for cell in range(length):
            large[cell] += part[work.places[cell]]


@_inlined
def _maximise(peaks: Floats, cells: Floats, start: int, end: int, step: int) -> None:
    for j in range(step):
        peaks[j] = -np.inf
        for cell in range(start + j, end, step):
            peaks[j] = max(peaks[j], cells[cell])


@_inlined
def _cell(net: Tables, work: Buckets, variable: int, states: Codes, first_axis: int) -> int:
    """Where the targets' ``states`` lie in a bucket, by its axes from ``first_axis`` on."""
    cell = 0
    for axis in range(first_axis, work.widths[variable]):
        member = work.scopes[variable, axis]
        cell = cell * net.sizes[member] + states[member - net.first_target]
    return cell


@_inlined
def _best_states(net: Tables, work: Buckets, best: Codes) -> None:
    """Maximise the targets out in order, then choose their states in the opposite order."""
    peaks = work.spare
    first = net.first_target
    for cell in range(work.starts[first], work.starts[-1]):
        peaks[cell] = np.log(work.cells[cell])
    for variable in range(first, len(net.sizes)):
        if work.widths[variable] > 1:
            start, end = work.starts[variable], work.starts[variable + 1]
            _maximise(work.message, peaks, start, end, (end - start) // net.sizes[variable])
            _add_to_bucket(net, work, _line_up_message(net, work, variable), peaks, work.message, 0)
    for variable in range(len(net.sizes) - 1, first - 1, -1):
        step = (work.starts[variable + 1] - work.starts[variable]) // net.sizes[variable]
        at = work.starts[variable] + _cell(net, work, variable, best, 1)
        chosen = 0
        for state in range(1, net.sizes[variable]):
            if peaks[at + state * step] > peaks[at + chosen * step]:
                chosen = state
        best[variable - first] = chosen


@_inlined
def _propagate(net: Tables, work: Buckets, first: int) -> None:
    """Leave in ``spare`` the joint posterior of each bucket's variables."""
    for variable in range(len(net.sizes) - 1, first - 1, -1):
        if work.widths[variable]:
            start, end = work.starts[variable], work.starts[variable + 1]
            step = (end - start) // net.sizes[variable]
            # The posterior of the bucket's later variables, from the bucket that took them.
            if work.widths[variable] == 1:
                work.message[0] = 1.0
            else:
                for j in range(step):
                    work.message[j] = 0.0
                _sum_bucket_into(
                    net, work, _line_up_message(net, work, variable), work.message, 0, 1.0
                )
            for j in range(step):
                for cell in range(start + j, end, step):
                    work.spare[cell] = work.cells[cell] * work.message[j]


@_inlined
def _sum_bucket_into(
    net: Tables, work: Buckets, bucket: int, small: Floats, at: int, weight: float
) -> None:
    length, step = _fill_places(net, work, bucket)
    for state in range(net.sizes[bucket]):
        large = work.spare[work.starts[bucket] + state * length :]
        part = small[at + state * step :]
        for cell in range(length):
            part[work.places[cell]] += weight * large[cell]


@_inlined
def _read_marginals(net: Tables, work: Buckets, marginals: Floats) -> None:
    at = 0
    for variable in range(net.first_target, len(net.sizes)):
        step = (work.starts[variable + 1] - work.starts[variable]) // net.sizes[variable]
        for start in range(work.starts[variable], work.starts[variable + 1], step):
            marginals[at] = 0.0
            for cell in range(start, start + step):
                marginals[at] += work.spare[cell]
            at += 1


@_inlined
def _add_counts(net: Tables, work: Buckets, row: Codes, weight: float, counts: Floats) -> None:
    for variable in range(len(row)):
        if work.needed[variable]:
            bucket, at = _line_up_family(net, work, row, variable)
            if bucket < 0:
                counts[at] += weight
            else:
                _sum_bucket_into(net, work, bucket, counts, at, weight)
