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
    flat_table,
    outcomes,
    probabilities,
    refuse,
)
from bayeslab.formats.markup import add_texts, has_tag, parse, texts, to_text, words
from bayeslab.formats.renaming import identifier, is_integer, renamed
from bayeslab.model.network import Network, Node


def looks_like(text: str) -> bool:
    return has_tag(text, "smile")


def read(text: str) -> Network:
    root = parse(text)
    nodes = root.findall("nodes/*")
    unsupported = [node for node in nodes if node.tag not in ("cpt", "deterministic")]
    refuse({node.get("id", ""): node.tag for node in unsupported})
    refuse({node.get("id", ""): "dynamic" for node in root.findall("dynamic/*")})
    drawings = {node.get("id"): node for node in root.findall("extensions//node")}
    drafts = [_draft(node, drawings.get(node.get("id", ""))) for node in nodes]
    writers = [genie.get("app", "").lower() for genie in root.findall("extensions/genie")]
    is_from_agrum = any("agrum" in writer for writer in writers)
    if is_from_agrum and any(len(draft.parents) > 1 for draft in drafts):
        warn(
            "pyAgrum wrote this .xdsl, and may have put the rows of its tables in another order "
            "than GeNIe's, which is the one read here. Check a table, or have it save BIF instead."
        )
    return assemble(drafts)


def write(network: Network) -> str:
    nodes = dict(zip(network.nodes, renamed(network, identifier, identifier), strict=True))
    label_uses = Counter(node.label or node.name for node in nodes.values())
    root = Element("smile", version="1.0", id="unnamed", numsamples="10000")
    tables = SubElement(root, "nodes")
    extensions = SubElement(root, "extensions")
    drawings = SubElement(extensions, "genie", version="1.0", app="bayeslab", name="unnamed")
    for count, name in enumerate(network.order, 1):  # GeNIe needs each node after its parents
        node = nodes[name]
        _add_table(tables, node, network.nodes[name].variable.states)
        has_distinct_label = node.label and label_uses[node.label] == 1  # as pyAgrum needs
        caption = node.label if has_distinct_label else node.name
        _add_drawing(drawings, node.name, caption, node.position or _place_in_grid(count))
    return to_text(root)


def _draft(node: Element, drawing: Element | None) -> Draft:
    states = node.findall("state")
    draft = Draft(node.get("id", ""), [_state(state) for state in states], words(node, "parents"))
    if node.tag == "cpt":
        draft.table = partial(probabilities, draft, words(node, "probabilities"))
    else:
        by_id = {state.get("id"): _state(state) for state in states}
        results = [by_id.get(word, word) for word in words(node, "resultingstates")]
        draft.table = partial(outcomes, draft, results)
    if drawing is not None:
        draft.label = "".join(texts(drawing, "name"))
        draft.position = centre("".join(texts(drawing, "position")))
    return draft


def _add_table(tables: Element, node: Node, original_states: tuple[str, ...]) -> None:
    table = SubElement(tables, "cpt", id=node.name)
    for original, state in zip(original_states, node.variable.states, strict=True):
        element = SubElement(table, "state", id=state)
        if is_integer(original):
            element.set("label", original)
    if node.parents:
        add_texts(table, "parents", " ".join(node.parents))
    add_texts(table, "probabilities", flat_table(node))


def _add_drawing(drawings: Element, name: str, caption: str, position: tuple[float, float]) -> None:
    drawing = SubElement(drawings, "node", id=name)
    add_texts(drawing, "name", caption)
    SubElement(drawing, "interior", color="e5f6f7")
    SubElement(drawing, "outline", color="000080")
    SubElement(drawing, "font", color="000000", name="Arial", size="8")
    x, y = position
    add_texts(drawing, "position", f"{x - 50:.0f} {y - 20:.0f} {x + 50:.0f} {y + 20:.0f}")


def _place_in_grid(count: int) -> tuple[float, float]:
    row, column = divmod(count, 6)
    return 60 + 130 * column, 40 + 90 * row


def _state(state: Element) -> str:
    """An id cannot start with a digit, so the state 1 is written as s1 with the label 1."""
    name = state.get("id", "")
    label = state.get("label", "")
    return label if is_integer(label) and name.startswith(f"s{label}") else name
