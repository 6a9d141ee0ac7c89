"""Write a network down by hand."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from bayeslab.errors import BayesLabError, distinct_names, listing
from bayeslab.model.diagram import network_or_diagram
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node, check_parents, table_shape
from bayeslab.model.variable import Variable, binned, state_name

Rows: TypeAlias = Mapping[Any, Sequence[float]] | Sequence[Any] | Floats | pd.DataFrame | None


class Definition(NamedTuple):
    """What ``define`` returns, and ``build_network`` takes."""

    variable: Variable
    parents: tuple[str, ...]
    table: Rows


@dataclass(frozen=True)
class SpecialDefinition:
    """Of a noisy node, a decision or a utility. It makes its node once its parents' states are known."""

    variable: Variable
    parents: tuple[str, ...]
    node_for: Callable[[Sequence[Variable]], Node]


def define(
    name: str,
    states: Sequence[object] | None = None,
    table: Rows = None,
    *,
    given: Sequence[str] = (),
    cuts: Sequence[float] = (),
) -> Definition:
    """Describe a variable for ``build_network``.

    Parameters
    ----------
    name : str
        The variable's name.
    states : sequence
        Its states, in order. They become text.
    table : dict, sequence, array or DataFrame, optional
        Without parents, a probability for each state. With parents, a row of them for each
        configuration: in a dict by the parent's state, or by a tuple of the parents' states; in a
        list, with the last parent varying fastest; or as ``Network.cpt`` gives them. By default,
        all states are equally likely.
    given : sequence of str
        The names of its parents.
    cuts : sequence of float
        Make it a number, with a state for each bin. Without ``states``, they are named after the cuts.

    Returns
    -------
    Definition
        Its table is checked by ``build_network``, which knows the parents' states.

    Raises
    ------
    BayesLabError
        If the states are not a list, or there are none, or one comes twice.

    Examples
    --------
    >>> import bayeslab as bl
    >>> rows = {"yes": [0.9, 0.1], "no": [0.3, 0.7]}
    >>> bl.define("grass", ["wet", "dry"], rows, given=["rain"]).parents
    ('rain',)
    """
    bins = binned(name, cuts) if np.size(cuts) else None
    if bins and states is None:
        return Definition(bins, distinct_names(given), table)
    if isinstance(states, str | Set) or not isinstance(states, Iterable):
        raise BayesLabError(f"The states of {name!r} are {states!r}. Give a list.")
    variable = Variable(name, tuple(map(state_name, states)), bins.cuts if bins else ())
    return Definition(variable, distinct_names(given), table)


def build_network(
    *definitions: Definition | SpecialDefinition, targets: Sequence[str] = ()
) -> Network:
    """Make a network from its variables.

    Parameters
    ----------
    *definitions : Definition
        For each variable, in any order: what ``define``, ``noisy_or``, ``noisy_max``, ``decision``
        or ``utility`` returns.
    targets : sequence of str
        The variables that the network is meant to predict.

    Returns
    -------
    Network
        Its rows sum to exactly 1, though the given ones may have been rounded. With a decision
        or a utility, it is a ``Diagram``.

    Raises
    ------
    BayesLabError
        If a name comes twice, a parent or a target is unknown, or a table does not fit its variable
        or has a row that does not sum to 1.
    CycleError
        If a variable would be its own ancestor.
    TooLargeError
        If a table is past the limit on size.

    Examples
    --------
    >>> import bayeslab as bl
    >>> bl.build_network(
    ...     bl.define("rain", ["yes", "no"], [0.2, 0.8]),
    ...     bl.define("grass", ["wet", "dry"], {"yes": [0.9, 0.1], "no": [0.3, 0.7]}, given="rain"),
    ... )
    <Network of 2 variables and 1 arcs>
    """
    for definition in definitions:
        if not isinstance(definition, Definition | SpecialDefinition):
            raise BayesLabError(
                f"build_network got a {type(definition).__name__}. Give it what define returns."
            )
    variables = {definition.variable.name: definition.variable for definition in definitions}
    nodes = []
    for definition in definitions:
        variable, parents = definition.variable, definition.parents
        check_parents(variable.name, parents, variables)
        family = [*(variables[parent] for parent in parents), variable]
        if isinstance(definition, SpecialDefinition):
            nodes.append(definition.node_for(family))
        else:
            nodes.append(Node(variable, parents, as_table(family, definition.table)))
    return network_or_diagram(nodes, distinct_names(targets))


def as_table(family: Sequence[Variable], rows: Rows) -> Floats:
    """Rows as ``define`` takes them, with an axis for each parent and a last one for the child."""
    *parents, child = family
    shape = table_shape(family)
    if rows is None:
        return np.full(shape, 1 / child.size)
    if isinstance(rows, pd.DataFrame):
        rows = _by_label(parents, rows)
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


def _by_label(parents: Sequence[Variable], frame: pd.DataFrame) -> Mapping[Any, Any] | pd.Series:
    """A table as ``Network.cpt`` gives it. Its labels count, not the order of its rows or levels."""
    if not parents:
        return frame.iloc[0]
    names = [parent.name for parent in parents]
    if len(names) > 1 and set(names) == set(frame.index.names):
        frame = frame.reorder_levels(names)
    return frame.to_dict("index")


def _by_state(variable: Variable, chances: Mapping[Any, Any]) -> list[Any]:
    """A row in the order of the states. One that is not named has the chance 0."""
    given = {variable.index(state): chance for state, chance in chances.items()}
    return [given.get(i, 0.0) for i in range(variable.size)]


def _in_order(parents: Sequence[Variable], child: Variable, rows: Mapping[Any, Any]) -> list[Any]:
    """Rows that are keyed by the parents' states, listed with the last parent varying fastest."""
    found = {}
    for key, row in rows.items():
        states = key if isinstance(key, tuple) else (key,)
        if len(states) != len(parents):
            names = listing(parent.name for parent in parents)
            raise BayesLabError(
                f"{child.name!r} has a row for {key!r}. Name a state for each of {names}."
            )
        configuration = tuple(
            parent.states[parent.index(state)]
            for parent, state in zip(parents, states, strict=True)
        )
        is_by_state = isinstance(row, Mapping | pd.Series)
        found[configuration] = _by_state(child, row) if is_by_state else row
    wanted = list(product(*(parent.states for parent in parents)))
    if absent := [states for states in wanted if states not in found]:
        raise BayesLabError(
            f"The table of {child.name!r} has no row for {listing(absent, 3)}. Add it."
        )
    return [found[states] for states in wanted]
