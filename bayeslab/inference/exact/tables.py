"""Tables of plain numbers, multiplied and summed in one step by matrix products.

That is many times quicker than ``Factor``'s logarithms, but can underflow. So each table knows how small
its numbers are, and a product that might round to zero is refused.
"""

import math
from collections.abc import Collection, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from bayeslab.inference.exact.propagation import SAFE_LOG, rescale
from bayeslab.model.factor import Floats

_SMALL = 4000  # cells; below this, lining up matrices costs more than it saves
_MOST_OPERANDS = 30  # that einsum takes


class Table(NamedTuple):
    """``values`` has an axis for each of ``names``, and matters only up to a constant.

    If there are ``heads``, it is a distribution of those given the rest, and no evidence went into it.
    ``floor`` is the logarithm of its least value above zero. The greatest is 1.
    """

    names: tuple[str, ...]
    scope: frozenset[str]
    values: Floats
    heads: frozenset[str]
    floor: float

    @staticmethod
    def scaled(names: tuple[str, ...], values: Floats, heads: frozenset[str]) -> "Table":
        cells = np.array(values, order="C")
        floor = rescale(cells.reshape(-1))
        if floor == -math.inf:
            raise ZeroDivisionError("Every value is zero.")
        return Table(names, frozenset(names), cells, heads, floor)


def contracted(tables: Sequence[Table], summed: Collection[str], n_cells: int) -> Table:
    """Their product, which has ``n_cells``, with some variables summed out."""
    if sum([table.floor for table in tables]) < SAFE_LOG:
        raise FloatingPointError("The product may underflow.")
    is_small = n_cells <= _SMALL and len(tables) <= _MOST_OPERANDS
    names, values = _at_once(tables, summed) if is_small else _in_pairs(tables, summed)
    heads = [table.heads for table in tables]
    left = frozenset().union(*heads).difference(summed) if all(heads) else frozenset()
    return Table.scaled(names, values, left)


class _Array(NamedTuple):
    names: tuple[str, ...]
    values: Floats


def _at_once(tables: Sequence[Table], summed: Collection[str]) -> _Array:
    axes: dict[str, int] = {}
    operands: list[Any] = []
    for table in tables:
        operands += table.values, [axes.setdefault(name, len(axes)) for name in table.names]
    names = tuple([name for name in axes if name not in summed])
    return _Array(names, np.einsum(*operands, [axes[name] for name in names]))


def _in_pairs(tables: Sequence[Table], summed: Collection[str]) -> _Array:
    """The largest comes last, so that the whole product is never written out."""
    arrays = [_Array(table.names, table.values) for table in tables]
    *smaller, largest = sorted(arrays, key=lambda array: array.values.size)
    if not smaller:
        return _without(largest, summed)
    rest = reduce(lambda one, other: _times(one, other, ()), smaller)
    return _times(largest, rest, summed)


def _times(one: _Array, other: _Array, summed: Collection[str]) -> _Array:
    """A matrix product for each combination of the variables that both have, and that stay."""
    one = _without(one, [name for name in summed if name not in other.names])
    other = _without(other, [name for name in summed if name not in one.names])
    if not (one.names and other.names):
        return _Array(one.names + other.names, one.values * other.values)
    sizes = dict(zip(one.names + other.names, one.values.shape + other.values.shape, strict=True))
    inner = [name for name in one.names if name in summed]
    shared = [name for name in one.names if name in other.names and name not in summed]
    rows = [name for name in one.names if name not in other.names]
    columns = [name for name in other.names if name not in one.names]

    def as_matrices(array: _Array, *groups: list[str]) -> Floats:
        axes = [array.names.index(name) for group in groups for name in group]
        shape = [math.prod([sizes[name] for name in group]) for group in groups]
        return array.values.transpose(axes).reshape(shape)

    left = as_matrices(one, shared, rows, inner)
    right = as_matrices(other, shared, inner, columns)
    product = left @ right if inner else left * right
    names = (*shared, *rows, *columns)
    return _Array(names, product.reshape([sizes[name] for name in names]))


def _without(array: _Array, names: Collection[str]) -> _Array:
    axes = tuple(axis for axis, name in enumerate(array.names) if name in names)
    if not axes:
        return array
    kept = [axis for axis in range(len(array.names)) if axis not in axes]
    operands: list[Any] = [array.values, range(len(array.names)), kept]
    values = np.einsum(*operands)  # quicker than ``sum`` over many short axes
    return _Array(tuple(array.names[axis] for axis in kept), values)
