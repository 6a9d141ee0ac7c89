"""Our own JSON format, which keeps all that a learned network knows. See docs/files.md."""

from typing import Any

import numpy as np

from bayeslab.formats.documents import dumps, loads, opened, texts
from bayeslab.model.factor import Floats
from bayeslab.model.network import Network, Node
from bayeslab.model.variable import Variable

FORMAT = "bayeslab-network"
VERSION = 1


def looks_like(text: str) -> bool:
    return text.lstrip().startswith("{")


def write(network: Network) -> str:
    """One variable to a line, which keeps the file short and its diffs readable."""
    document = to_document(network)
    variables = ",\n".join(f"  {dumps(entry)}" for entry in document.pop("variables"))
    head = "".join(f" {dumps(key)}: {dumps(value)},\n" for key, value in document.items())
    return f'{{\n{head} "variables": [\n{variables}\n ]\n}}\n'


def read(text: str) -> Network:
    return from_document(loads(text))


def to_document(network: Network) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "targets": list(network.targets),
        "left_out": list(network.left_out),
        "chosen_arcs": [list(arc) for arc in sorted(network.chosen_arcs)],
        **({} if network.misfit is None else {"misfit": network.misfit}),
        "variables": [_entry(node) for node in network.nodes.values()],
    }


def from_document(document: Any) -> Network:
    with opened(document, FORMAT, VERSION):
        return Network(
            [_node(entry) for entry in document["variables"]],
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
    entry["table"] = node.table.tolist()
    if node.counts is not None:
        are_whole = (node.counts % 1 == 0).all()
        counts = node.counts.astype(int) if are_whole else node.counts
        entry["counts"] = counts.tolist()
        entry["prior_rows"] = node.prior_rows
    return entry


def _node(entry: dict[str, Any]) -> Node:
    cuts, means, sds = (tuple(map(float, entry.get(key, []))) for key in ("cuts", "means", "sds"))
    place = entry.get("position")
    return Node(
        variable=Variable(entry["name"], texts(entry["states"]), cuts, means, sds),
        parents=texts(entry["parents"]),
        table=_array(entry["table"]),
        counts=_array(entry["counts"]) if "counts" in entry else None,
        prior_rows=float(entry.get("prior_rows", 0)),
        label=entry.get("label", ""),
        position=(float(place[0]), float(place[1])) if place else None,
    )


def _array(values: Any) -> Floats:
    return np.array(values, dtype=np.float64)
