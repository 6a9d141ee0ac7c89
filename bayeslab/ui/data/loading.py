"""The Data page's ways to load a table."""

from functools import partial

import streamlit as st

from bayeslab.errors import counted
from bayeslab.samples import load_sample, samples
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import refusable
from bayeslab.ui.workspace import Workspace

_MOST, _LINES_IN_VIEW = 50, 7


def sample_picker(workspace: Workspace) -> None:
    def take() -> None:
        if st.session_state.sample:
            workspace.open_sample(st.session_state.sample)

    st.session_state.sample = workspace.loaded.sample
    st.pills(
        "Or pick a sample", list(samples()), key="sample", wrap=True, on_change=refusable(take)
    )
    if workspace.loaded.sample:
        sample = load_sample(workspace.loaded.sample)
        st.caption(plain(sample.about), help=plain(sample.credit))


def way_back(workspace: Workspace) -> None:
    if workspace.previous:
        st.button(
            f"Back to {plain(workspace.previous[0].name)}",
            icon=":material/undo:",
            type="tertiary",
            on_click=refusable(workspace.go_back),
        )


def reading_report(workspace: Workspace) -> None:
    """What is offered, what may mislead, and what was skipped, merged or set aside."""
    loaded = workspace.loaded
    aside = [f"{c.name!r} was set aside, as {c.reason}." for c in workspace.columns() if c.reason]
    aside += [
        f"{name!r} is ignored; Reading can bring it back."
        for name, kind in loaded.reading.types.items()
        if kind == "ignore"
    ]
    offers = loaded.report.offers
    notes = [(":orange[:material/warning:]", warning) for warning in workspace.warnings()]
    notes[:0] = [(":gray[:material/info:]", note) for note in (*loaded.report.notes, *aside)]
    if not (offers or notes):
        return
    with st.container(border=True, gap="xxsmall", key="notes"):
        if 2 * len(offers) + len(notes) > _LINES_IN_VIEW:
            counts = f"{counted(len(offers), 'question')} and {counted(len(notes), 'note')}"
            st.caption(f"{counts} on this table. Scroll for them all.")
        for i, offer in enumerate(offers[:_MOST] if loaded.upload else ()):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":blue[:material/help:] {plain(offer.text)}", width="stretch")
                accept = partial(workspace.read, loaded.upload, offer.accepted(loaded.reading))  # type: ignore[arg-type]
                st.button(
                    "Merge them" if offer.merge else "Read as blank",
                    key=f"offer-{i}",
                    on_click=refusable(accept),
                )
        st.markdown("  \n".join(f"{icon} {plain(note)}" for icon, note in notes[:_MOST]))
        if len(notes) > _MOST:
            st.caption(f"And {len(notes) - _MOST:,} more; bayeslab inspect lists them all.")
