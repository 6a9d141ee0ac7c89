"""Compiled variable elimination, once for each row of a table, whatever that row leaves blank.

Variables are numbered in the order of their elimination. Each hidden variable has a *bucket*: a
table, in logarithms, over itself and some later ones. Once it is summed out, its bucket holds its
distribution given those later ones, so the buckets together are the row's whole posterior.
"""

from typing import NamedTuple

import numpy as np

from bayeslab.compiling import kernel
from bayeslab.data.values import BLANK, Codes
from bayeslab.model.factor import Floats, Integers

MAX_CELLS = 2**22
_MAX_WIDTH = 23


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

    needed: Integers
    widths: Integers
    scopes: Integers
    starts: Integers
    strides: Integers  # by variable, in the table that is being lined up; zero between uses
    places: Integers
    cells: Floats
    spare: Floats
    message: Floats


def buckets_for(n: int) -> Buckets:
    """Memory that is never touched is never taken."""
    needed, widths, starts, strides = np.zeros((4, n + 1), np.int64)
    scopes, index = np.zeros((n, _MAX_WIDTH), np.int64), np.empty(MAX_CELLS, np.int64)
    return Buckets(needed, widths, scopes, starts, strides, index, *np.empty((3, MAX_CELLS)))


@kernel
def posteriors(
    net: Tables, work: Buckets, rows: Codes, marginals: Floats, best: Codes, counts: Floats
) -> Floats:
    """Each row's log-probability, or NaN if it is too large to solve.

    Fills in the targets' ``marginals``, end to end, and their ``best`` joint state. If ``counts``
    is not empty, each family's posterior is added to it, in the layout of the tables.
    """
    results = np.empty(len(rows))
    for r in range(len(rows)):
        results[r] = _eliminate(net, work, rows[r])
        if np.isfinite(results[r]):
            _best_states(net, work, best[r])
            _propagate(net, work, 0 if len(counts) else net.first_target)
            _read_marginals(net, work, marginals[r])
            if len(counts):
                _add_counts(net, work, rows[r], counts)
    return results


@kernel
def chances(net: Tables, work: Buckets, rows: Codes, candidates: Codes) -> Floats:
    """The posterior of each candidate, which have the axes (row, candidate, target)."""
    results = np.full(candidates.shape[:2], np.nan)
    for r in range(len(rows)):
        if np.isfinite(_eliminate(net, work, rows[r])):
            for c in range(candidates.shape[1]):
                total = 0.0
                for v in range(net.first_target, len(net.sizes)):
                    total += work.cells[work.starts[v] + _cell(net, work, v, candidates[r, c], 0)]
                results[r, c] = np.exp(total)
    return results


@kernel
def _eliminate(net: Tables, work: Buckets, row: Codes) -> float:
    if not _lay_out(net, work, row):
        return np.nan
    cells, total = work.cells, 0.0
    for cell in range(work.starts[-1]):
        cells[cell] = 0.0
    for v in range(len(row)):
        if work.needed[v]:
            bucket, at = _line_up_family(net, work, row, v)
            if bucket < 0:
                total += net.logs[at]
            else:
                _add(work, bucket, cells, net.logs, at)
    for v in range(len(row)):
        if work.widths[v]:
            start, end = work.starts[v], work.starts[v + 1]
            step = (end - start) // net.sizes[v]
            _maximise(work.message, cells, start, end, step)
            for j in range(step):
                peak, mass = work.message[j], 0.0
                if peak > -np.inf:
                    for cell in range(start + j, end, step):
                        mass += np.exp(cells[cell] - peak)
                    work.message[j] = peak + np.log(mass)
                    for cell in range(start + j, end, step):
                        cells[cell] -= work.message[j]
            if work.widths[v] == 1:
                total += work.message[0]
            else:
                _add(work, _line_up_message(net, work, v), cells, work.message, 0)
    return total


@kernel
def _lay_out(net: Tables, work: Buckets, row: Codes) -> bool:
    """Find each bucket's variables and its place. A blank with nothing seen below it needs none."""
    for v in range(len(row)):
        work.needed[v] = row[v] != BLANK or v >= net.first_target
        work.widths[v] = 0
    for v in net.children_first:
        if work.needed[v]:
            family = net.members[net.family_starts[v] : net.family_starts[v + 1]]
            bucket = len(row)
            for member in family:
                work.needed[member] = 1
                if row[member] == BLANK:
                    bucket = min(bucket, member)
            for member in family:
                if row[member] == BLANK and not _include(work, bucket, member):
                    return False
    for v in range(len(row)):
        cells = 1 if work.widths[v] else 0
        for axis in range(work.widths[v]):
            cells = min(cells * net.sizes[work.scopes[v, axis]], MAX_CELLS + 1)
            if axis and not _include(work, work.scopes[v, 1], work.scopes[v, axis]):
                return False
        work.starts[v + 1] = work.starts[v] + cells
    return work.starts[-1] <= MAX_CELLS


@kernel
def _include(work: Buckets, bucket: int, variable: int) -> bool:
    """Add a variable to a bucket's sorted scope, if there is room."""
    width = place = work.widths[bucket]
    while place and work.scopes[bucket, place - 1] >= variable:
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


@kernel
def _line_up_family(net: Tables, work: Buckets, row: Codes, v: int) -> tuple[int, int]:
    """The bucket that takes a variable's table, or -1, and where the row's part of it starts."""
    bucket, at, stride = len(row), net.table_starts[v], 1
    for i in range(net.family_starts[v + 1] - 1, net.family_starts[v] - 1, -1):
        member = net.members[i]
        if row[member] == BLANK:
            bucket, work.strides[member] = min(bucket, member), stride
        else:
            at += stride * row[member]
        stride *= net.sizes[member]
    if bucket == len(row):
        return -1, at
    _fill_index(net, work, bucket)
    return bucket, at


@kernel
def _line_up_message(net: Tables, work: Buckets, v: int) -> int:
    """The bucket that takes what is left when a variable is summed out."""
    stride = 1
    for axis in range(work.widths[v] - 1, 0, -1):
        work.strides[work.scopes[v, axis]] = stride
        stride *= net.sizes[work.scopes[v, axis]]
    _fill_index(net, work, work.scopes[v, 1])
    return work.scopes[v, 1]


@kernel
def _fill_index(net: Tables, work: Buckets, bucket: int) -> None:
    """For each cell of a bucket, the cell of the smaller table whose ``strides`` are set."""
    length, work.places[0] = 1, 0
    for axis in range(work.widths[bucket] - 1, -1, -1):
        member = work.scopes[bucket, axis]
        stride, work.strides[member] = work.strides[member], 0
        for cell in range(length, length * net.sizes[member]):
            work.places[cell] = work.places[cell - length] + stride
        length *= net.sizes[member]


@kernel
def _add(work: Buckets, bucket: int, cells: Floats, small: Floats, at: int) -> None:
    start = work.starts[bucket]
    for cell in range(work.starts[bucket + 1] - start):
        cells[start + cell] += small[at + work.places[cell]]


@kernel
def _maximise(peaks: Floats, cells: Floats, start: int, end: int, step: int) -> None:
    for j in range(step):
        peaks[j] = -np.inf
        for cell in range(start + j, end, step):
            peaks[j] = max(peaks[j], cells[cell])


@kernel
def _cell(net: Tables, work: Buckets, v: int, states: Codes, first_axis: int) -> int:
    cell = 0
    for axis in range(first_axis, work.widths[v]):
        member = work.scopes[v, axis]
        cell = cell * net.sizes[member] + states[member - net.first_target]
    return cell


@kernel
def _best_states(net: Tables, work: Buckets, best: Codes) -> None:
    peaks, first = work.spare, net.first_target
    for cell in range(work.starts[first], work.starts[-1]):
        peaks[cell] = work.cells[cell]
    for v in range(first, len(net.sizes)):
        if work.widths[v] > 1:
            start, end = work.starts[v], work.starts[v + 1]
            _maximise(work.message, peaks, start, end, (end - start) // net.sizes[v])
            _add(work, _line_up_message(net, work, v), peaks, work.message, 0)
    for v in range(len(net.sizes) - 1, first - 1, -1):
        step = (work.starts[v + 1] - work.starts[v]) // net.sizes[v]
        at, chosen = work.starts[v] + _cell(net, work, v, best, 1), 0
        for state in range(1, net.sizes[v]):
            if peaks[at + state * step] > peaks[at + chosen * step]:
                chosen = state
        best[v - first] = chosen


@kernel
def _propagate(net: Tables, work: Buckets, first: int) -> None:
    """Leave in ``spare`` the joint posterior of each bucket's variables."""
    for v in range(len(net.sizes) - 1, first - 1, -1):
        if work.widths[v]:
            start, end = work.starts[v], work.starts[v + 1]
            step = (end - start) // net.sizes[v]
            for j in range(step):
                work.message[j] = 0.0 if work.widths[v] > 1 else 1.0
            if work.widths[v] > 1:
                _collect(work, _line_up_message(net, work, v), work.message, 0)
            for j in range(step):
                for cell in range(start + j, end, step):
                    work.spare[cell] = np.exp(work.cells[cell]) * work.message[j]


@kernel
def _collect(work: Buckets, bucket: int, small: Floats, at: int) -> None:
    start = work.starts[bucket]
    for cell in range(work.starts[bucket + 1] - start):
        small[at + work.places[cell]] += work.spare[start + cell]


@kernel
def _read_marginals(net: Tables, work: Buckets, marginals: Floats) -> None:
    at = 0
    for v in range(net.first_target, len(net.sizes)):
        step = (work.starts[v + 1] - work.starts[v]) // net.sizes[v]
        for start in range(work.starts[v], work.starts[v + 1], step):
            marginals[at] = 0.0
            for cell in range(start, start + step):
                marginals[at] += work.spare[cell]
            at += 1


@kernel
def _add_counts(net: Tables, work: Buckets, row: Codes, counts: Floats) -> None:
    for v in range(len(row)):
        if work.needed[v]:
            bucket, at = _line_up_family(net, work, row, v)
            if bucket < 0:
                counts[at] += 1.0
            else:
                _collect(work, bucket, counts, at)
