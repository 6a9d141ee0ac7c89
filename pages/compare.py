"""Which model predicts best, and what does it say of new rows?"""

import streamlit as st

from bayeslab.ui import component
from bayeslab.ui.compare import model, scores
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import assign, bound, labelled, target_picker

VIEWS = {
    "scores": ("Scores", scores.overall),
    "per_target": ("Per target", scores.per_target),
    "decide": ("Decide", scores.decide),
    "structure": ("Structure", model.structure),
    "predict": ("Predict", model.predict),
}

workspace = enter()
component.load_scripts()
view = workspace.project.pages.compare.view

with st.container(horizontal=True, vertical_alignment="center"):
    st.segmented_control(
        "View",
        **labelled({name: label for name, (label, _) in VIEWS.items()}),
        required=True,
        label_visibility="collapsed",
        **bound(workspace, "pages.compare.view"),
    )
    target_picker(workspace, label_visible=False, placeholder="Pick the columns to predict")
    scores.settings(workspace)
    if view != "predict":
        st.button(
            "Predict new rows",
            icon=":material/arrow_forward:",
            icon_position="right",
            on_click=assign,
            args=(workspace, "pages.compare.view", "predict"),
        )

if workspace.project.targets:
    _, show = VIEWS[view]
    show(workspace)
else:
    st.info(
        "Pick one or more targets above, and the models will be tried on rows they have not seen."
    )
