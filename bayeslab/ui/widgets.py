"""Widgets that several pages share. Each shows a value of the workspace, and changes it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import IO, Any, TypeVar

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

import bayeslab as bl
from bayeslab.errors import BayesLabError
from bayeslab.formats.networks import format_for
from bayeslab.ui.shell import page
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace

T = TypeVar("T")
_WIDE = 80
_FORMATS = {
    ".json": "JSON (keeps everything)",
    ".bif": "BIF",
    ".xmlbif": "XMLBIF",
    ".net": "Hugin .net",
    ".xdsl": "GeNIe .xdsl",
}


def bound(owner: object, attribute: str) -> dict[str, Any]:
    """The arguments that tie a widget to an attribute, which outlives the widget and the page."""
    key = f"{type(owner).__name__}.{attribute}"
    st.session_state[key] = getattr(owner, attribute)
    return {"key": key, "on_change": lambda: setattr(owner, attribute, st.session_state[key])}


def chips(
    label: str, labels: Mapping[T, str], on_keep: Callable[[list[T]], object], **options: Any
) -> None:
    """Items that a click removes. ``on_keep`` gets those that are left."""
    key = f"chips-{label.lower().replace(' ', '-')}"

    def remove() -> None:
        clicked, st.session_state[key] = st.session_state[key], None
        on_keep([item for item, text in labels.items() if text != clicked])

    st.pills(
        label,
        list(dict.fromkeys(labels.values())),
        format_func=lambda text: f"{plain(text)} ✕",
        key=key,
        on_change=remove,
        **options,
    )


def upload(label: str, take: Callable[[IO[bytes]], None], kept: str = "") -> None:
    """It empties after each file, so that it never shows one that is not in use.

    If ``take`` refuses the file, ``show_refusal`` tells why, and that ``kept`` is still loaded.
    """
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def hand_over() -> None:
        st.session_state.uploads += 1
        file = st.session_state[key]
        refusable(lambda: take(file), kept)()
        if context := get_script_run_ctx():  # or Streamlit keeps its copy while the tab is open
            context.uploaded_file_mgr.remove_session_files(context.session_id)

    st.file_uploader(label, key=key, on_change=hand_over)


def refusable(action: Callable[[], object], kept: str = "") -> Callable[[], None]:
    """A callback whose ``BayesLabError`` is kept for ``show_refusal``."""

    def attempt() -> None:
        try:
            action()
        except BayesLabError as error:
            st.session_state.refusal = f"{error} {kept!r} is still loaded." if kept else str(error)

    return attempt


def show_refusal() -> None:
    if refusal := st.session_state.pop("refusal", None):
        st.error(plain(refusal))


def target_picker(
    workspace: Workspace,
    label_visible: bool = True,
    placeholder: str = "No targets: learn the whole network",
) -> None:
    st.multiselect(
        "Targets: the columns to predict",
        [column.name for column in workspace.columns() if column.variable],
        placeholder=placeholder,
        label_visibility="visible" if label_visible else "collapsed",
        select_all=False,
        wrap=label_visible,
        **bound(workspace.choices, "targets"),
    )


def ask_for_targets(workspace: Workspace) -> None:
    """End the page here, unless the search has targets, few columns, or the user's word."""
    choices, n_columns = workspace.choices, len(workspace.data().variables)
    if not (choices.targets or choices.whole_however_wide or n_columns <= _WIDE):
        st.info(
            f"Pick the columns to predict. Without targets the search covers all {n_columns:,} "
            "columns, which can take minutes and gives a crowded picture."
        )
        st.button(
            "Search them all anyway", on_click=setattr, args=(choices, "whole_however_wide", True)
        )
        st.stop()


def next_step(label: str, name: str) -> None:
    if st.button(label, type="primary", icon=":material/arrow_forward:", icon_position="right"):
        st.switch_page(page(name))


def network_download(network: bl.Network) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suffix = st.selectbox("Format", list(_FORMATS), format_func=_FORMATS.__getitem__, width=210)
        name = f"network{suffix}"
        with bl.collected_warnings() as notes:
            # Only writing shows what a format renames; JSON renames nothing, and can wait for the click.
            text = (
                partial(format_for(name), network)
                if suffix == ".json"
                else format_for(name)(network)
            )
        st.download_button("Download", text, name, icon=":material/download:", on_click="ignore")
    for note in notes:
        st.container(height=90, width=340, border=False).caption(plain(note))
