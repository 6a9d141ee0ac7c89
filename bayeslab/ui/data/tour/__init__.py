"""What the other pages do, in three pictures, for someone who has only just arrived."""

from pathlib import Path

import streamlit as st

from bayeslab.samples import samples
from bayeslab.ui.workspace import Workspace

_STOPS = {
    "search": ("Search", "Watch tests remove the edges that the rows do not need."),
    "explore": ("Explore", "Click what you know, and see every belief move."),
    "findings": ("Findings", "See what drives an outcome, and send the report."),
}


def show(workspace: Workspace) -> None:
    """Only under the first sample, which leaves room for it."""
    if workspace.project.source.sample != next(iter(samples())):
        return
    for column, (name, (title, text)) in zip(
        st.columns(3, border=True), _STOPS.items(), strict=True
    ):
        with column, st.container(gap="xxsmall"):
            st.image(Path(__file__).with_name(f"{name}.svg"), width=230, alt=f"A sketch of {title}")
            st.markdown(f"**{title}**")
            st.caption(text)
