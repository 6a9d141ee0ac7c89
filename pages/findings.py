"""What goes with my outcome, by how much, how sure is that, and what can I send on?"""

import streamlit as st

from bayeslab.ui.findings import drivers, effect, groups, overview
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import bound, labelled, target_picker

VIEWS = {
    "drivers": ("Drivers", drivers.show),
    "groups": ("Groups", groups.show),
    "effect": ("Effect", effect.show),
}

workspace = enter()
if not workspace.project.targets:
    target_picker(workspace, placeholder="Pick the column to explain")
    st.info("Pick a target, such as who leaves or who falls ill, to see what goes with it.")
    st.stop()

left, right = st.columns([1, 2.1], gap="large")
with left:
    focus = overview.outcome_picker(workspace)
    overview.summary(workspace, focus)
    overview.report_button(workspace)
with right:
    view = st.segmented_control(
        "View",
        **labelled({name: label for name, (label, _) in VIEWS.items()}),
        required=True,
        label_visibility="collapsed",
        **bound(workspace, "pages.findings.view"),
    )
    with st.container(key="panel"):
        _, show = VIEWS[view]
        show(workspace, focus)
