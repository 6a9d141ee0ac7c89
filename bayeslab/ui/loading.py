"""The Data page's ways to load a table."""

import streamlit as st

from bayeslab.errors import BayesLabError
from bayeslab.samples import load_sample, samples
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace


def uploader(workspace: Workspace) -> None:
    """It empties after each file, so that it never shows one that is not loaded."""
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def take() -> None:
        st.session_state.uploads += 1
        try:
            workspace.open_file(st.session_state[key])
        except BayesLabError as error:
            st.session_state.refusal = f"{error} {workspace.loaded.name!r} is still loaded."

    st.file_uploader("Upload a CSV file", key=key, on_change=take)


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
    """Why the last file was refused, and what was skipped or set aside in the loaded one."""
    if refusal := st.session_state.pop("refusal", None):
        st.error(plain(refusal))
    aside = [f"{c.name!r} was set aside, as {c.reason}." for c in workspace.columns() if c.reason]
    if notes := [*workspace.loaded.notes, *aside]:
        st.info(plain(" ".join(notes[:4])))
    if len(notes) > 4:
        st.expander(f"{len(notes) - 4} more notes on this file").text("\n".join(notes[4:]))
