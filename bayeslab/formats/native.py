"""Our own JSON format, which keeps all that a learned network knows. See docs/files.md."""

import json
from typing import Any

import numpy as np

from bayeslab.errors import BayesLabError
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
    variables = ",\n".join(f"  {_json(entry)}" for entry in document.pop("variables"))
    head = "".join(f" {_json(key)}: {_json(value)},\n" for key, value in document.items())
    return f'{{\n{head} "variables": [\n{variables}\n ]\n}}\n'


def read(text: str) -> Network:
    try:
        return from_document(json.loads(text))
    except json.JSONDecodeError as error:
        raise BayesLabError(
            f"Line {error.lineno}: the JSON is damaged ({error.msg}). Correct it, or save it again."
        ) from None
    except RecursionError:
        raise BayesLabError(
            "The JSON is nested too deeply to be a network. Save it again."
        ) from None


def to_document(network: Network) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "targets": list(network.targets),
        "left_out": list(network.left_out),
        "chosen_arcs": [list(arc) for arc in sorted(network.chosen_arcs)],
        "variables": [_entry(node) for node in network.nodes.values()],
    }


def from_document(document: Any) -> Network:
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise BayesLabError(
            f'This JSON does not say "format": "{FORMAT}". Give a file saved by write_network.'
        )
    version = document.get("version")
    if version != VERSION:
        raise BayesLabError(
            f"The file has format version {version!r}, and this bayeslab reads version {VERSION}. "
            "Upgrade bayeslab to open it."
        )
    try:
        return Network(
            [_node(entry) for entry in document["variables"]],
            _texts(document.get("targets", [])),
            _texts(document.get("left_out", [])),
            [(parent, child) for parent, child in document.get("chosen_arcs", [])],
        )
    except BayesLabError:
        raise
    except KeyError as error:
        raise BayesLabError(f"The entry {error} is missing. Save the network again.") from None
    except (TypeError, ValueError, OverflowError) as error:
        raise BayesLabError(f"An entry is damaged ({error}). Save the network again.") from None


def _entry(node: Node) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": node.name, "states": list(node.variable.states)}
    if node.variable.cuts:
        entry["cuts"] = list(node.variable.cuts)
    entry |= {"parents": list(node.parents), "table": node.table.tolist()}
    if node.counts is not None:
        whole = (node.counts % 1 == 0).all()
        entry["counts"] = (node.counts.astype(int) if whole else node.counts).tolist()
        entry["prior_rows"] = node.prior_rows
    return entry


def _node(entry: dict[str, Any]) -> Node:
    variable = Variable(
        entry["name"], _texts(entry["states"]), tuple(map(float, entry.get("cuts", [])))
    )
    counts = _array(entry["counts"]) if "counts" in entry else None
    prior_rows = float(entry.get("prior_rows", 0))
    return Node(variable, _texts(entry["parents"]), _array(entry["table"]), counts, prior_rows)


def _texts(values: Any) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TypeError(f"{str(values)[:60]} is not a list of names")
    return tuple(values)


def _array(values: Any) -> Floats:
    return np.array(values, dtype=np.float64)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
