"""Which model predicts best, and what does it say of new rows?"""

import streamlit as st

from bayeslab.ui import component
from bayeslab.ui.compare import model, scores
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import bound, target_picker

VIEWS = {
    "Scores": scores.overall,
    "Per target": scores.per_target,
    "Structure": model.structure,
    "Predict": model.predictions,
}

workspace = enter()
component.load_scripts()
contest = workspace.choices.contest

with st.container(horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "View", list(VIEWS), required=True, label_visibility="collapsed", **bound(contest, "view")
    )
    target_picker(workspace, label_visible=False, placeholder="Pick the columns to predict")
    scores.settings(workspace)
    if contest.view != "Predict":
        st.button(
            "Predict new rows",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=setattr,
            args=(contest, "view", "Predict"),
        )

if workspace.choices.targets:
    VIEWS[contest.view](workspace)
else:
    st.info(
        "Pick one or more targets above, and the models will be tried on rows they have not seen."
    )
