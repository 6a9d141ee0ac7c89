"""The Data page's ways to load a table."""

import streamlit as st

from bayeslab.samples import load_sample, samples
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace


def sample_picker(workspace: Workspace) -> None:
    def take() -> None:
        if st.session_state.sample:
            workspace.open_sample(st.session_state.sample)

    st.session_state.sample = workspace.loaded.sample
    st.pills("Or pick a sample", list(samples()), key="sample", wrap=True, on_change=take)
    if workspace.loaded.sample:
        sample = load_sample(workspace.loaded.sample)
        st.caption(plain(sample.about), help=plain(sample.credit))


def reading_report(workspace: Workspace) -> None:
    """What was skipped, merged or set aside in the table."""
    aside = [f"{c.name!r} was set aside, as {c.reason}." for c in workspace.columns() if c.reason]
    if notes := [*workspace.loaded.notes, *aside]:
        st.info("\n".join(f"- {plain(note)}" for note in notes[:4]))
    if len(notes) > 4:
        st.expander(f"{len(notes) - 4} more notes on this file").text("\n".join(notes[4:]))
