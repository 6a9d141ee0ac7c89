"""How does the search reach this graph, and why is this edge there, or not?"""

import streamlit as st

from bayeslab.ui import component
from bayeslab.ui.search import controls, race, replay, truth
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import ask_for_targets, bound, next_step, show_refusal, target_picker

workspace = enter()
component.load_scripts()
bar = st.container(horizontal=True, vertical_alignment="center")
view = bar.segmented_control(
    "View",
    ["Replay", "Race", "Known truth"],
    required=True,
    label_visibility="collapsed",
    **bound(workspace, "search_view"),
)

if view == "Replay":
    with bar:
        controls.method_picker(workspace)
        target_picker(workspace, label_visible=False)
        controls.settings(workspace)
        saving = st.container(width="content")
        next_step("Explore", "explore")
    ask_for_targets(workspace)
    search = workspace.search()
    replay.player(workspace, search)
    with saving:
        replay.downloads(search)
elif view == "Race":
    with bar:
        target_picker(workspace, label_visible=False)
        controls.settings(workspace)
        next_step("Explore", "explore")
    ask_for_targets(workspace)
    race.race(workspace)
else:
    with bar:
        controls.method_picker(workspace)
        network = truth.choose_network(workspace)
    show_refusal()
    truth.judgement(workspace, network)
