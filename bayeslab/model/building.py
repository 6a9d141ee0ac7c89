"""Write a network down by hand."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, distinct_names, listing, suggestion
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node, table_shape
from bayeslab.model.variable import Variable, state_name

Rows: TypeAlias = Mapping[Any, Sequence[float]] | Sequence[Any] | Floats | pd.DataFrame | None


class Definition(NamedTuple):
    variable: Variable
    parents: tuple[str, ...]
    table: Rows


def define(
    name: str, states: Sequence[object], table: Rows = None, *, given: Sequence[str] = ()
) -> Definition:
    """A variable for ``build_network``.

    ``table`` maps the states of the parents, ``given``, to a row of probabilities. Or it lists the
    rows, with the last parent varying fastest. Without one, all states are equally likely.
    """
    if isinstance(states, str | Set) or not isinstance(states, Iterable):
        raise BayesLabError(f"The states of {name!r} are {states!r}. Give a list.")
    return Definition(Variable(name, tuple(map(state_name, states))), distinct_names(given), table)


def build_network(*definitions: Definition, targets: Sequence[str] = ()) -> Network:
    """A network from its variables, in any order.

    >>> build_network(
    ...     define("rain", ["yes", "no"], [0.2, 0.8]),
    ...     define("grass", ["wet", "dry"], {"yes": [0.9, 0.1], "no": [0.3, 0.7]}, given="rain"),
    ... )
    <Network of 2 variables and 1 arcs>
    """
    for own in definitions:
        if not isinstance(own, Definition):
            raise BayesLabError(
                f"build_network got a {type(own).__name__}. Give it what define returns."
            )
    variables, nodes = {own.variable.name: own.variable for own in definitions}, []
    for variable, parents, rows in definitions:
        for name in set(parents) - variables.keys():
            raise BayesLabError(
                f"{variable.name!r} has the unknown parent {name!r}. {suggestion(name, variables)}"
            )
        nodes.append(
            Node(
                variable, parents, as_table([*map(variables.__getitem__, parents), variable], rows)
            )
        )
    return Network(nodes, distinct_names(targets))


def as_table(family: Sequence[Variable], rows: Rows) -> Floats:
    """Rows as ``define`` takes them, with an axis for each parent and a last one for the child."""
    (*parents, child), shape = family, table_shape(family)
    if rows is None:
        return np.full(shape, 1 / child.size)
    if isinstance(rows, pd.DataFrame):  # as ``Network.cpt`` gives it; labels count, not places
        names, frame = [parent.name for parent in parents], pd.DataFrame(rows)
        if len(names) > 1 and set(names) == set(frame.index.names):
            frame = frame.reorder_levels(names)
        rows = frame.to_dict("index") if parents else frame.iloc[0]
    if isinstance(rows, Mapping | pd.Series):
        rows = _in_order(parents, child, rows) if parents else _by_state(child, rows)
    try:
        table = np.array(rows, dtype=float)
        if table.shape[-1:] == shape[-1:] and (table.ndim <= 2 or table.shape == shape):
            return table.reshape(shape)
    except (TypeError, ValueError):
        pass
    raise BayesLabError(
        f"The table of {child.name!r} does not fit it. Give {np.prod(shape[:-1], dtype=int)} "
        f"row(s) of {child.size} numbers."
    )


def _by_state(variable: Variable, chances: Mapping[Any, Any]) -> list[Any]:
    given = {variable.index(state): chance for state, chance in chances.items()}
    return [given.get(i, 0.0) for i in range(variable.size)]


def _in_order(parents: Sequence[Variable], child: Variable, rows: Mapping[Any, Any]) -> list[Any]:
    found = {}
    for key, row in rows.items():
        states = key if isinstance(key, tuple) else (key,)
        if len(states) != len(parents):
            names = listing(parent.name for parent in parents)
            raise BayesLabError(
                f"{child.name!r} has a row for {key!r}. Name a state for each of {names}."
            )
        own = tuple(p.states[p.index(state)] for p, state in zip(parents, states, strict=True))
        found[own] = _by_state(child, row) if isinstance(row, Mapping | pd.Series) else row
    wanted = list(product(*(parent.states for parent in parents)))
    if absent := [states for states in wanted if states not in found]:
        raise BayesLabError(
            f"The table of {child.name!r} has no row for {listing(absent, 3)}. Add it."
        )
    return [found[states] for states in wanted]
