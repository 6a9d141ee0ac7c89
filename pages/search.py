"""How does the search reach this graph, and why is this edge there, or not?"""

import streamlit as st

from bayeslab.ui import component
from bayeslab.ui.homework import setting
from bayeslab.ui.notices import show_refusal
from bayeslab.ui.search import controls, race, replay, truth
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import ask_for_targets, bound, labelled, target_picker

VIEWS = {"replay": "Replay", "race": "Race", "truth": "Known truth"}

workspace = enter()
component.load_scripts()
bar = st.container(horizontal=True, vertical_alignment="center")
view = bar.segmented_control(
    "View",
    **labelled(VIEWS),
    required=True,
    label_visibility="collapsed",
    **bound(workspace, "pages.search.view"),
)

if view == "replay":
    with bar:
        controls.method_picker(workspace)
        target_picker(workspace, label_visible=False)
        controls.settings(workspace)
        saving = st.container(width="content")
        controls.on_to_explore(workspace)
    ask_for_targets(workspace)
    search = workspace.project.search
    replay.player(workspace, search)
    with saving:
        replay.downloads(search)
    target = next(iter(workspace.project.choices["targets"]), None)
    setting.offer(
        lambda: setting.choices(workspace, workspace.project.network, "next_edge", target)
    )
elif view == "race":
    with bar:
        target_picker(workspace, label_visible=False)
        controls.settings(workspace)
        controls.on_to_explore(workspace)
    ask_for_targets(workspace)
    race.race(workspace)
else:
    with bar:
        controls.method_picker(workspace)
        network = truth.choose_network(workspace)
    show_refusal()
    truth.judgement(workspace, network)
