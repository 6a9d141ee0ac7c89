"""GeNIe's .xdsl format.

In GeNIe's tables the last parent varies fastest. pyAgrum 3.3 reads and writes them with the first
parent fastest, so no file with two parents to a node means the same to both. We follow GeNIe.
"""

from collections import Counter
from functools import partial
from xml.etree.ElementTree import Element, SubElement

from bayeslab.errors import warn
from bayeslab.formats.drafts import (
    Draft,
    assemble,
    centre,
    outcomes,
    probabilities,
    refuse,
    rows_of,
)
from bayeslab.formats.markup import add_texts, has_tag, parse, texts, to_text, words
from bayeslab.formats.renaming import identifier, is_integer, renamed
from bayeslab.model.network import Network


def looks_like(text: str) -> bool:
    return has_tag(text, "smile")


def read(text: str) -> Network:
    root, drafts = parse(text), []
    nodes = root.findall("nodes/*")
    refuse({n.get("id", ""): n.tag for n in nodes if n.tag not in ("cpt", "deterministic")})
    refuse({n.get("id", ""): "dynamic" for n in root.findall("dynamic/*")})
    drawings = {node.get("id"): node for node in root.findall("extensions//node")}
    for node in nodes:
        name = node.get("id", "")
        draft = Draft(
            name, [_state(state) for state in node.findall("state")], words(node, "parents")
        )
        if node.tag == "cpt":
            draft.table = partial(probabilities, draft, words(node, "probabilities"))
        else:
            named = {state.get("id"): _state(state) for state in node.findall("state")}
            draft.table = partial(
                outcomes, draft, [named.get(s, s) for s in words(node, "resultingstates")]
            )
        if (drawing := drawings.get(name)) is not None:
            draft.label = "".join(texts(drawing, "name"))
            draft.position = centre("".join(texts(drawing, "position")))
        drafts.append(draft)
    is_agrum = any(
        "agrum" in own.get("app", "").lower() for own in root.findall("extensions/genie")
    )
    if is_agrum and any(len(draft.parents) > 1 for draft in drafts):
        warn(
            "pyAgrum wrote this .xdsl, and may have put the rows of its tables in another order "
            "than GeNIe's, which is the one read here. Check a table, or have it save BIF instead."
        )
    return assemble(drafts)


def write(network: Network) -> str:
    nodes = {node.name: node for node in renamed(network, identifier, identifier)}
    new_names = dict(zip(network.nodes, nodes, strict=True))
    labels = Counter(
        node.label or node.name for node in nodes.values()
    )  # pyAgrum needs them distinct
    root = Element("smile", version="1.0", id="unnamed", numsamples="10000")
    body = SubElement(root, "nodes")
    drawings = SubElement(
        SubElement(root, "extensions"), "genie", version="1.0", app="bayeslab", name="unnamed"
    )
    for name in network.order:  # GeNIe needs each node after its parents
        node = nodes[new_names[name]]
        table = SubElement(body, "cpt", id=node.name)
        for old, new in zip(network.nodes[name].variable.states, node.variable.states, strict=True):
            SubElement(table, "state", {"id": new} | ({"label": old} if is_integer(old) else {}))
        add_texts(table, "parents", *[" ".join(node.parents)] * bool(node.parents))
        add_texts(table, "probabilities", " ".join(map(" ".join, rows_of(node))))
        drawing = SubElement(drawings, "node", id=node.name)
        add_texts(
            drawing, "name", node.label if labels[node.label] == 1 and node.label else node.name
        )
        SubElement(drawing, "interior", color="e5f6f7")
        SubElement(drawing, "outline", color="000080")
        SubElement(drawing, "font", color="000000", name="Arial", size="8")
        x, y = node.position or (60 + 130 * (len(body) % 6), 40 + 90 * (len(body) // 6))
        add_texts(drawing, "position", f"{x - 50:.0f} {y - 20:.0f} {x + 50:.0f} {y + 20:.0f}")
    return to_text(root)


def _state(state: Element) -> str:
    """An id cannot start with a digit, so the state 1 is written as s1 with the label 1."""
    name, label = state.get("id", ""), state.get("label", "")
    return label if is_integer(label) and name.startswith(f"s{label}") else name
