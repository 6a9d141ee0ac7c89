"""This browser's recent projects, to reopen or to forget."""

import time
from functools import partial

import streamlit as st

from bayeslab.errors import counted
from bayeslab.ui.keeping.shelf import Entry
from bayeslab.ui.notices import refusable
from bayeslab.ui.store import IDLE_SECONDS, the_store
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace

_UNITS = {"day": 24 * 3600, "hour": 3600, "minute": 60}


def show(workspace: Workspace) -> None:
    others = workspace.others
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        if others:
            st.button(
                f"Back to {plain(others[0].name)}",
                icon=":material/undo:",
                type="tertiary",
                key="remove-back",
                on_click=refusable(partial(workspace.reopen, others[0])),
            )
        with st.popover(
            "Recent projects", icon=":material/history:", type="tertiary", key="recent"
        ):
            _list(workspace)


def _list(workspace: Workspace) -> None:
    entries = workspace.shelf.entries[::-1]
    with st.container(width=420, gap="xsmall"):
        for place, entry in enumerate(entries):
            with st.container(horizontal=True, vertical_alignment="center"):
                targets = workspace.project.choices["targets"] if place == 0 else entry.targets
                when = "open now" if place == 0 else _age(entry)
                about = f"{', '.join(targets) or 'no targets'} · {when}"
                st.markdown(
                    f"**{plain(entry.name)}**  \n:gray[:small[{plain(about)}]]", width="stretch"
                )
                if place > 0:
                    reopen = refusable(partial(workspace.reopen, entry))
                    st.button("Open", key=f"remove-open-{entry.id}", on_click=reopen)
                _forget_button(workspace, entry)
        st.caption(_how_long_kept())


def _forget_button(workspace: Workspace, entry: Entry) -> None:
    """It asks once, since there is no way back."""
    if st.session_state.get("forgetting") == entry.id:
        st.button(
            "Delete for good",
            key=f"remove-for-good-{entry.id}",
            type="primary",
            on_click=workspace.forget,
            args=(entry,),
        )
    else:
        st.button(
            "Forget",
            key=f"remove-{entry.id}",
            type="tertiary",
            on_click=st.session_state.update,
            kwargs={"forgetting": entry.id},
        )


def _age(entry: Entry) -> str:
    seconds = time.time() - entry.used_at
    for unit, length in _UNITS.items():
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def _how_long_kept() -> str:
    disk = the_store().disk
    if disk is None:
        return f"Kept in memory: until a restart, or {IDLE_SECONDS // 3600} hours after you leave."
    days = "1 day" if disk.keep_days == 1 else f"{disk.keep_days:g} days"
    return (
        f"Kept on the server's disk for {days} after their last use. Only this browser sees them."
    )
