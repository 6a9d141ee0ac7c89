"""Our own JSON format, which keeps all that a learned network knows. See docs/files.md."""

from dataclasses import replace
from typing import Any

import numpy as np

from bayeslab.formats.documents import dumps, loads, opened, texts
from bayeslab.formats.drafts import check_size
from bayeslab.model.diagram import network_or_diagram
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node, check_parents
from bayeslab.model.special_nodes import noisy_node
from bayeslab.model.variable import Variable

FORMAT = "bayeslab-network"
VERSION = 2  # a file of version 1 is one of version 2 that uses less


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("{")


def write(network: Network) -> str:
    """One variable to a line, which keeps the file short and its diffs readable."""
    variables = ",\n".join(f"  {dumps(_entry(node))}" for node in network.nodes.values())
    head = "".join(f" {dumps(key)}: {dumps(value)},\n" for key, value in _head(network).items())
    return f'{{\n{head} "variables": [\n{variables}\n ]\n}}\n'


def read(text: str) -> Network:
    return from_document(loads(text))


def to_document(network: Network) -> dict[str, Any]:
    return _head(network) | {"variables": [_entry(node) for node in network.nodes.values()]}


def _head(network: Network) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "targets": list(network.targets),
        "left_out": list(network.left_out),
        "chosen_arcs": [list(arc) for arc in sorted(network.chosen_arcs)],
        **({} if network.misfit is None else {"misfit": network.misfit}),
    }


def from_document(document: Any) -> Network:
    with opened(document, FORMAT, VERSION, oldest=1):
        entries = document["variables"]
        variables = {entry["name"]: _variable(entry) for entry in entries}
        families = {}
        for entry in entries:
            if "noisy" in entry:
                check_parents(entry["name"], texts(entry["parents"]), variables)
                families[entry["name"]] = [variables[n] for n in (*entry["parents"], entry["name"])]
        check_size(families.values())
        return network_or_diagram(
            [_node(entry, families.get(entry["name"], [])) for entry in entries],
            texts(document.get("targets", [])),
            texts(document.get("left_out", [])),
            [(parent, child) for parent, child in document.get("chosen_arcs", [])],
            document.get("misfit"),
        )


def _entry(node: Node) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": node.name, "states": list(node.variable.states)}
    if node.variable.cuts:
        entry["cuts"] = list(node.variable.cuts)
    if node.variable.means:
        entry["means"] = list(node.variable.means)
        entry["sds"] = list(node.variable.sds)
    if node.label:
        entry["label"] = node.label
    if node.position:
        entry["position"] = list(node.position)
    entry["parents"] = list(node.parents)
    if node.variable.former_names:
        entry["former_names"] = dict(node.variable.former_names)
    if node.finding is not None:
        entry["finding"] = node.finding
    if node.kind != "chance":
        entry["kind"] = node.kind
    if node.noisy:
        causes = [rows.tolist() for rows in node.noisy.causes]
        entry["noisy"] = {"causes": causes, "leak": node.noisy.leak.tolist()}
    else:
        entry["table"] = node.table.tolist()
    if node.counts is not None:
        are_whole = (node.counts % 1 == 0).all()
        counts = node.counts.astype(int) if are_whole else node.counts
        entry["counts"] = counts.tolist()
        entry["prior_rows"] = node.prior_rows
    return entry


def _variable(entry: dict[str, Any]) -> Variable:
    cuts, means, sds = (tuple(map(float, entry.get(key, []))) for key in ("cuts", "means", "sds"))
    former_names = tuple((old, str(new)) for old, new in entry.get("former_names", {}).items())
    return Variable(entry["name"], texts(entry["states"]), cuts, means, sds, former_names)


def _node(entry: dict[str, Any], family: list[Variable]) -> Node:
    """Only a noisy node needs its ``family``."""
    if "noisy" in entry:
        node = noisy_node(family, entry["noisy"]["causes"], entry["noisy"]["leak"])
    else:
        node = Node(_variable(entry), texts(entry["parents"]), _array(entry["table"]))
    place = entry.get("position")
    finding = entry.get("finding")
    return replace(
        node,
        counts=_array(entry["counts"]) if "counts" in entry else None,
        prior_rows=float(entry.get("prior_rows", 0)),
        label=entry.get("label", ""),
        position=(float(place[0]), float(place[1])) if place else None,
        kind=entry.get("kind", "chance"),
        finding=finding if isinstance(finding, str | None) else tuple(map(float, finding)),
    )


def _array(values: Any) -> Floats:
    return np.array(values, dtype=np.float64)
