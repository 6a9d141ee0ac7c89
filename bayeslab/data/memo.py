"""Counting for long tables and long searches, which ask for many tables over the same variables.

With the smaller tables kept, a new one needs little counting. Every cell that holds some variable's
commonest state follows by subtraction from the table without that variable; only the others are
counted, by bit sets. Over two-state variables that is one cell, however many they are.
"""

from typing import Any, NamedTuple

import numpy as np

from bayeslab.compiling import bare_kernel, kernel, popcount
from bayeslab.data.counting import Bits
from bayeslab.data.values import Codes
from bayeslab.errors import TooLargeError
from bayeslab.model.factor import Integers

_SLOTS, _CELLS = 2**18, 2**25  # when either runs out, the memo is emptied
_MOST_MEMBERS = 64
_MOST_COUNTED_BY_BITS = 600  # cells; past this, one scan of the rows is quicker
_MOST_IN_SUBTABLES = 2**21  # cells
_MOST_SUBTABLES = 2**14


class Memo(NamedTuple):
    """The data, and the tables counted so far. A table's axes are its variables in rising order."""

    codes: Codes
    bits: Bits
    first_bits: Integers
    sizes: Integers
    extents: Integers  # of each axis: one more than the size if there are blanks
    usual: Integers  # the state that is got by subtraction: blank, or else the commonest
    keys: Bits  # random; a set of variables is known by their sum
    slots: Bits  # a hash table: the key of a set, and where its table starts in ``cells``
    cells: Integers
    used: Integers  # how many slots, and how many cells
    # The rest is room to work in.
    masks: Bits
    pending: Integers
    pending_keys: Bits
    states: Integers
    places: Integers


def empty_memo(codes: Codes, bits: Bits, layout: Integers) -> Memo:
    """For one thread at a time. The arguments are as in ``counting.crosstabs``."""
    sizes, first_bits, has_blanks = np.ascontiguousarray(layout.T)
    rows = np.bitwise_count(bits).sum(axis=1).tolist()
    by_variable = (
        rows[first : first + size] for first, size in zip(first_bits, sizes, strict=True)
    )
    masks = np.empty((_MOST_SUBTABLES.bit_length(), bits.shape[1]), np.uint64)
    masks[0] = ~np.uint64(0)
    return Memo(
        codes,
        bits,
        first_bits,
        sizes,
        extents=sizes + has_blanks,
        usual=np.where(has_blanks, sizes, [own.index(max(own)) for own in by_variable]),
        keys=np.random.default_rng(0).integers(2**64, size=len(sizes), dtype=np.uint64),
        slots=np.zeros((_SLOTS, 2), np.uint64),
        cells=np.empty(_CELLS, np.int32),
        used=np.array([0, 1]),
        masks=masks,
        pending=np.zeros((_MOST_MEMBERS, _MOST_MEMBERS), np.int64),
        pending_keys=np.zeros(_MOST_MEMBERS, np.uint64),
        states=np.zeros(_MOST_MEMBERS, np.int64),
        places=np.empty(codes.shape[1], np.uint32),
    )


@kernel
def crosstabs(memo: Memo, variables: Integers, n_given: int) -> Integers:
    """The same as ``counting.crosstabs``."""
    given, x, others = variables[:n_given], variables[n_given], variables[n_given + 1 :]
    n_strata, widest = 1, 1
    for variable in given:
        n_strata *= memo.sizes[variable]
    for y in others:
        widest = max(widest, memo.sizes[y])
    tables, strata = (
        np.zeros((len(others), n_strata, memo.sizes[x], widest), np.int32),
        np.zeros(n_strata, np.int64),
    )
    for i in range(len(others)):
        _, down, across = locate(memo, x, others[i], given, strata)
        for stratum in range(n_strata):
            for row in range(memo.sizes[x]):
                for column in range(memo.sizes[others[i]]):
                    tables[i, stratum, row, column] = memo.cells[
                        strata[stratum] + row * down + column * across
                    ]
    return tables


@bare_kernel
def locate(memo: Memo, x: int, y: int, given: Integers, strata: Integers) -> tuple[int, int, int]:
    """Put in ``strata`` where each stratum's table of x by y starts among the memo's cells.

    Returns their number, and the steps to the next state of x and of y.
    """
    members = memo.pending[0, : len(given) + 2]
    for i in range(len(members)):  # sorted by insertion
        new = x if i == 0 else y if i == 1 else given[i - 2]
        while i and members[i - 1] > new:
            members[i] = members[i - 1]
            i -= 1
        members[i] = new
    strata[0], n_strata = _table(memo, members), 1
    for i in range(len(given) - 1, -1, -1):
        step = _step(memo.extents, members, given[i])
        for at in range(n_strata, n_strata * memo.sizes[given[i]]):
            strata[at] = strata[at - n_strata] + step
        n_strata *= memo.sizes[given[i]]
    return n_strata, _step(memo.extents, members, x), _step(memo.extents, members, y)


@bare_kernel
def _step(extents: Integers, members: Integers, variable: int) -> int:
    step = 1
    for other in members:
        step *= extents[other] if other > variable else 1
    return step


@bare_kernel
def _table(memo: Memo, members: Integers) -> int:
    """Where the table of these variables starts, after making it and any smaller ones it needs."""
    key = np.uint64(0)
    for variable in members:
        key += memo.keys[variable]
    start = _start(memo.slots, key)
    if start:
        return start
    n_cells, n_counted, in_subtables = 1, 1, 1.0
    for variable in members:
        n_cells *= memo.extents[variable]
        n_counted *= memo.extents[variable] - 1
        in_subtables *= memo.extents[variable] + 1
    if n_cells >= len(memo.cells):
        raise TooLargeError(
            "A test's table is too large to count. Lower max_order, or use fewer bins."
        )
    if 2 * (memo.used[0] + _MOST_SUBTABLES) > len(memo.slots) or memo.used[1] + max(
        n_cells, _MOST_IN_SUBTABLES
    ) > len(memo.cells):
        for slot in range(len(memo.slots)):
            memo.slots[slot, 1] = 0
        memo.used[0], memo.used[1] = 0, 1
    if (
        n_counted > _MOST_COUNTED_BY_BITS
        or in_subtables > _MOST_IN_SUBTABLES
        or 2.0 ** len(members) > _MOST_SUBTABLES
    ):
        return _by_scan(memo, members, _new_table(memo, key, n_cells))

    pending, keys, depth = memo.pending, memo.pending_keys, 0
    keys[0] = key
    while depth >= 0:  # depth first, each level with one variable fewer
        n = len(members) - depth
        lacking = 0
        while lacking < n and _start(memo.slots, keys[depth] - memo.keys[pending[depth, lacking]]):
            lacking += 1
        if lacking == n:
            start = _by_subtraction(memo, pending[depth, :n], keys[depth])
            depth -= 1
        else:
            keys[depth + 1] = keys[depth] - memo.keys[pending[depth, lacking]]
            for i in range(n - 1):
                pending[depth + 1, i] = pending[depth, i + (i >= lacking)]
            depth += 1
    return start


@bare_kernel
def _slot(slots: Bits, key: np.uint64) -> np.int64:
    slot = np.int64(key >> np.uint64(32)) & (len(slots) - 1)
    while slots[slot, 1] and slots[slot, 0] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return slot


@bare_kernel
def _start(slots: Bits, key: np.uint64) -> Any:
    """Zero for a table that is not there."""
    return np.int64(slots[_slot(slots, key), 1])


@bare_kernel
def _new_table(memo: Memo, key: np.uint64, n_cells: int) -> int:
    slot, start = _slot(memo.slots, key), memo.used[1]
    memo.slots[slot, 0], memo.slots[slot, 1] = key, start
    memo.used[0] += 1
    memo.used[1] += n_cells
    for cell in range(np.uint64(start), np.uint64(start + n_cells)):
        memo.cells[cell] = 0
    return start


@bare_kernel
def _by_scan(memo: Memo, members: Integers, start: int) -> int:
    places = memo.places
    for row in range(len(places)):
        places[row] = 0
    for variable in members:
        column, extent = memo.codes[variable], np.uint32(memo.extents[variable])
        for row in range(len(places)):
            places[row] = places[row] * extent + min(np.uint32(column[row]), extent - np.uint32(1))
    table = memo.cells[start:]
    for place in places:
        table[place] += 1
    return start


@bare_kernel
def _by_subtraction(memo: Memo, members: Integers, key: np.uint64) -> int:
    n_cells = 1
    for variable in members:
        n_cells *= memo.extents[variable]
    start, cells, inner = _new_table(memo, key, n_cells), memo.cells, 1
    if len(members):
        _count_the_unusual(memo, members, start)
    else:
        cells[start] = memo.codes.shape[1]
    for i in range(len(members) - 1, -1, -1):  # what comes out wrong here, a later axis puts right
        extent, usual = memo.extents[members[i]], memo.usual[members[i]]
        margin = _start(memo.slots, key - memo.keys[members[i]])
        for block in range(start, start + n_cells, extent * inner):
            rest = np.uint64(block + usual * inner)
            for at in range(np.uint64(inner)):
                cells[rest + at] = cells[np.uint64(margin) + at]
            for state in range(extent - 1):
                other = np.uint64(block + (state + (state >= usual)) * inner)
                for at in range(np.uint64(inner)):
                    cells[rest + at] -= cells[other + at]
            margin += inner
        inner *= extent
    return start


@bare_kernel
def _count_the_unusual(memo: Memo, members: Integers, start: int) -> None:
    """Depth first, so that cells share their ANDs and empty branches end early."""
    last, masks, bits = len(members) - 1, memo.masks, memo.bits
    states, depth, place = memo.states, 0, 0
    while depth >= 0:
        variable, state = members[depth], states[depth]
        states[depth] += 1
        if state == memo.extents[variable]:
            states[depth] = 0
            depth -= 1
            place //= memo.extents[members[depth]]
        elif state != memo.usual[variable]:
            own, count, some = memo.first_bits[variable] + state, 0, np.uint64(0)
            if depth == last:
                for word in range(bits.shape[1]):
                    count += popcount(masks[depth, word] & bits[own, word])
                memo.cells[start + place * memo.extents[variable] + state] = count
                continue
            for word in range(bits.shape[1]):
                masks[depth + 1, word] = masks[depth, word] & bits[own, word]
                some |= masks[depth + 1, word]
            if some:
                place = place * memo.extents[variable] + state
                depth += 1
