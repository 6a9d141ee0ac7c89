"""Lesson 8: from independence to structure."""

import math
from dataclasses import replace

import streamlit as st

import bayeslab as bl
from bayeslab import lessons
from bayeslab.project.source import TableSource
from bayeslab.ui.lessons.controls import Controls, chart
from bayeslab.ui.lessons.frame import Lesson, Step
from bayeslab.views.charts import lessons as views

_UNEQUAL = r"\neq"


def show(controls: Controls) -> None:
    parts = {"Three shapes": _shapes, "D-separation": _separation, "Guess the edge": _guessing}
    parts[controls.choice("Part", "part", list(parts), shows_label=False)](controls)


def _shapes(controls: Controls) -> None:
    network = lessons.three_nodes(controls.choice("Shape", "shape", ["collider", "chain", "fork"]))
    first, middle, last = network.nodes
    is_known = (
        controls.choice(f"The middle node, {middle}, is", "middle", ["known", "unknown"]) == "known"
    )
    is_done = controls.choice(f"And {first} is", "first", ["seen", "forced"]) == "forced"
    known = {middle: "yes"} if is_known else {}
    answers = {}
    for state in ("yes", "no"):
        given, do = (known, {first: state}) if is_done else (known | {first: state}, {})
        label = f"do({first} = {state})" if is_done else f"{first} = {state}"
        answers[label + f", {middle} = yes" * is_known] = bl.query(network, last, given, do=do)[
            "yes"
        ]
    graph = network.graph
    if is_done:
        graph = replace(graph, arcs=frozenset(arc for arc in graph.arcs if arc[1] != first))
    controls.graph(
        graph,
        {first: "evidence", last: "target"} | dict.fromkeys(known, "given"),
        (800, 210),
        network.graph,
    )
    chart(views.bars(answers, f"Chance of {last}", tuple(answers)), 190, "The two answers")
    (one, p), (other, q) = answers.items()
    is_same = math.isclose(p, q)
    st.latex(
        rf"P(\text{{{last}}} \mid \text{{{one}}}) = {p:.3f} \;{'=' if is_same else _UNEQUAL}\; "
        rf"{q:.3f} = P(\text{{{last}}} \mid \text{{{other}}})"
    )
    if is_done and network.nodes[first].parents:
        st.markdown(
            f"Forcing {first} cuts it from its cause. Seeing {first} tells of {middle}; forcing it does not."
        )
    elif is_same:
        st.markdown(
            f"The path is **blocked**: {first} says nothing about {last}"
            f"{f' once {middle} is known' * is_known}."
        )
    else:
        st.markdown(f"The path is **open**{': one cause explains the other away' * is_known}.")


def _separation(controls: Controls) -> None:
    network = bl.load_sample("commute").network()
    node = controls.choice("Ask about", "about", list(network.nodes))
    given = controls.several("Known", "known", [name for name in network.nodes if name != node])
    blanket = sorted(network.graph.blanket([node]))
    controls.buttons("known", {"Know its Markov blanket": ",".join(blanket)})
    linked = bl.can_tell_about(network, node, {name: network.states[name][0] for name in given}) - {
        node,
        *given,
    }
    roles = dict.fromkeys(linked, "tested") | dict.fromkeys(given, "given") | {node: "target"}
    controls.graph(network.graph, roles, (800, 400))
    apart = [name for name in network.nodes if name not in roles]
    condition = rf" \mid \text{{{', '.join(given)}}}" * bool(given)
    st.latex(rf"\text{{{node}}} \perp \text{{{', '.join(apart) or 'nothing else'}}}{condition}")
    st.markdown(
        f"Orange nodes can still tell about {node}; grey ones are **d-separated** from it by the pink. Its "
        f"**Markov blanket** (parents, children and their other parents) shuts out all the rest: "
        f"{', '.join(blanket)}."
    )


def _guessing(controls: Controls) -> None:
    loaded, truth = TableSource.of_sample("commute"), bl.load_sample("commute").network().graph
    steps = list(lessons.removals(bl.learn_structure(loaded.table, ["traffic"], method="ipc")))
    number = controls.value("removed", range(len(steps)), 0)
    graph, test = steps[number]
    edges = {" – ".join(sorted(edge)): edge for edge in graph.skeleton if test.x in edge}
    guess = controls.settings.get(key := f"guess{number}")
    controls.place.caption(f"IPC is searching from {test.x}. Which of its edges goes next?")
    if guess not in edges:
        controls.buttons(key, {name: name for name in sorted(edges)})
        controls.graph(graph, {test.x: "target"}, (800, 400), truth)
        st.markdown(
            f"Removal {number + 1} of {len(steps)}. IPC tests each pair on its own first, "
            "then given one other variable, and so on."
        )
        return
    controls.buttons(
        "removed",
        {"Next edge" if number + 1 < len(steps) else "Start again": (number + 1) % len(steps)},
    )
    roles = dict.fromkeys(test.given, "given") | dict.fromkeys((test.x, test.y), "tested")
    controls.graph(graph, roles, (800, 400), truth)
    gone = [{own.test.x, own.test.y} for own in steps[number:]]
    verdict = (
        "Right"
        if edges[guess] == gone[0]
        else "That one goes too, but later"
        if edges[guess] in gone
        else "That one stays"
    )
    condition = rf" \mid \text{{{', '.join(test.given)}}}" * bool(test.given)
    st.markdown(f"**{verdict}.** The next to go joins {test.x} and {test.y}:")
    st.latex(
        rf"\text{{{test.x}}} \perp \text{{{test.y}}}{condition}: \quad G^2 = {test.statistic:.2f}, \; "
        rf"p = {test.p_value:.2f} > 0.01"
    )


LESSON = Lesson(
    "Structure",
    "Can a finding link two strangers?",
    "Flu and smoking are unrelated, and either can cause a cough. Someone coughs. Then you learn that "
    "they have flu. What happens to the chance that they smoke?",
    ("It rises", "It stays the same", "It falls"),
    "It falls",
    "Flu explains the cough away. Knowing the middle opens a collider, but blocks a chain or a fork.",
    show,
    Step("Watch the whole search", "search", "commute"),
)
