"""What a tab is told in passing: why an action was refused, or what it did, with a way to undo that."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from bayeslab.errors import BayesLabError
from bayeslab.ui.text import plain

_SECONDS_SHOWN = 20  # it goes with the first run after that


@dataclass
class _Notice:
    text: str
    undo: Callable[[], object] | None
    page: str | None = None
    made_at: float = field(default_factory=time.monotonic)


def tell(text: str, undo: Callable[[], object] | None = None) -> None:
    st.session_state.notice = _Notice(text, undo)


def show_notice(page: str) -> None:
    """It stays on the page on which it was first shown."""
    notice = st.session_state.get("notice")
    if notice is None:
        return
    notice.page = notice.page or page
    if notice.page != page or time.monotonic() > notice.made_at + _SECONDS_SHOWN:
        dismiss()
        return

    def undo() -> None:
        dismiss()
        notice.undo()

    with st.container(key="floating-notice", horizontal=True, vertical_alignment="center"):
        st.markdown(plain(notice.text), width="stretch")
        if notice.undo:
            st.button("Undo", key="undo-notice", type="primary", on_click=undo)
        st.button("OK", key="dismiss-notice", on_click=dismiss)


def refusable(action: Callable[[], object]) -> Callable[[], None]:
    """A callback whose ``BayesLabError`` is kept for ``show_refusal``."""

    def attempt() -> None:
        try:
            action()
        except BayesLabError as error:
            refuse(str(error))

    return attempt


def refuse(why: str) -> None:
    st.session_state.refusal = why


def show_refusal() -> None:
    """Where the page has a place for it. Otherwise it becomes a notice."""
    if refusal := take_refusal():
        st.error(plain(refusal))


def take_refusal() -> str | None:
    return st.session_state.pop("refusal", None)


def dismiss() -> None:
    st.session_state.notice = None
