"""Widgets that several pages share.

A callback runs before the page does, perhaps long after the run that drew its widget, and after
another tab has changed things. So it holds nothing of that run but the workspace and names, and looks
up every value when it is called.
"""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial, reduce
from typing import IO, Any, TypeVar

import streamlit as st

import bayeslab as bl
from bayeslab.formats.networks import format_for
from bayeslab.ui.notices import refusable
from bayeslab.ui.patches import release_uploads
from bayeslab.ui.shell import page
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace

T = TypeVar("T")
_WIDE = 80
_MOST_CELLS_WRITTEN_AHEAD = 200_000
_FORMATS = {
    ".json": "JSON (keeps everything)",
    ".bif": "BIF",
    ".xmlbif": "XMLBIF",
    ".net": "Hugin .net",
    ".xdsl": "GeNIe .xdsl",
    ".dne": "Netica .dne",
}
_MISREAD_BY = {
    ".xdsl": "pyAgrum misreads this format where a node has two parents. Give it XMLBIF instead.",
    ".net": "R's bnlearn drops a node with a state such as <5%. Give it BIF instead.",
}


def tied(key: str, value: object, take: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments of a widget that shows a value, and hands each new one to ``take``."""
    shown = copy(value)

    def hand_over() -> None:
        # Streamlit forgets a widget that leaves the page. On a slow line the browser
        # still sends its old value, which then passes for a change.
        nonlocal shown
        if st.session_state[key] != shown:
            shown = st.session_state[key]
            take(copy(shown))

    st.session_state[key] = copy(value)
    return {"key": key, "on_change": refusable(hand_over)}


def bound(workspace: Workspace, path: str) -> dict[str, Any]:
    """The arguments that tie a widget to an attribute of the project, such as ``pages.search.view``."""
    value = reduce(getattr, path.split("."), workspace.project)
    is_a_list = path in ("targets", "first", "last", "keep")
    return tied(
        path,
        workspace.project.choices[path] if is_a_list else value,
        partial(assign, workspace, path),
    )


def assign(workspace: Workspace, path: str, value: object) -> None:
    *owners, attribute = path.split(".")
    setattr(reduce(getattr, owners, workspace.project), attribute, value)


def labelled(labels: Mapping[Any, str]) -> dict[str, Any]:
    """The arguments of a widget whose options are ids, shown by their labels."""
    return {"options": list(labels), "format_func": labels.__getitem__}


def chips(
    label: str, labels: Mapping[T, str], on_remove: Callable[[T], object], **options: Any
) -> None:
    """Items that a click removes."""
    key = f"chips-{label.lower().replace(' ', '-')}"
    items = {text: item for item, text in labels.items()}

    def remove() -> None:
        clicked = st.session_state[key]
        st.session_state[key] = None
        if clicked in items:
            on_remove(items[clicked])

    st.pills(
        label,
        list(items),
        format_func=lambda text: f"{plain(text)} ✕",
        key=key,
        on_change=refusable(remove),
        **options,
    )


def upload(label: str, take: Callable[[IO[bytes]], None]) -> None:
    """It empties after each file, so that it never shows one that is not in use."""
    key = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def hand_over() -> None:
        if file := st.session_state[key]:
            refusable(lambda: take(file))()
        st.session_state.uploads += 1
        release_uploads()

    st.file_uploader(label, key=key, on_change=hand_over)


def usable_columns(workspace: Workspace) -> list[str]:
    return [name for name, column in workspace.project.columns.items() if column.variable]


def target_picker(
    workspace: Workspace,
    label_visible: bool = True,
    placeholder: str = "No targets: learn the whole network",
) -> None:
    st.multiselect(
        "Targets: the columns to predict",
        usable_columns(workspace),
        placeholder=placeholder,
        label_visibility="visible" if label_visible else "collapsed",
        select_all=False,
        wrap=label_visible,
        **bound(workspace, "targets"),
    )


def order_in_time(workspace: Workspace) -> None:
    st.multiselect(
        "What comes first?",
        usable_columns(workspace),
        placeholder="Such as age or sex",
        help="No later column can cause these, so no arc from one points into them.",
        select_all=False,
        **bound(workspace, "first"),
    )
    st.checkbox(
        "The targets are outcomes",
        help="They come after the other columns, as leaving comes after a contract. An illness that "
        "shows in symptoms is no outcome of them.",
        disabled=not workspace.project.targets,
        **bound(workspace, "outcomes"),
    )


def ask_for_targets(workspace: Workspace) -> None:
    """End the page here, unless the search has targets, few columns, or the user's word."""
    project = workspace.project
    n_columns = len(usable_columns(workspace))
    if project.targets or project.pages.search.whole_however_wide or n_columns <= _WIDE:
        return
    st.info(
        f"Pick the columns to predict. Without targets the search covers all {n_columns:,} "
        "columns, which can take minutes and gives a crowded picture."
    )
    st.button(
        "Search them all anyway",
        on_click=assign,
        args=(workspace, "pages.search.whole_however_wide", True),
    )
    st.stop()


def next_step(label: str, name: str, on_click: Callable[[], None] | None = None) -> None:
    if st.button(
        label,
        key="next-step",
        type="primary",
        icon=":material/arrow_forward:",
        icon_position="right",
        on_click=on_click,
    ):
        st.switch_page(page(name))


def network_download(network: bl.Network) -> None:
    formats = dict(_FORMATS)
    if isinstance(network, bl.Diagram):
        del formats[".bif"]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        suffix = st.selectbox("Format", **labelled(formats), width=210)
        name = f"network{suffix}"
        write = partial(format_for(name), network)
        # Only writing shows what a format renames. JSON renames nothing, and can wait for the click.
        n_cells = sum(node.table.size for node in network.nodes.values())
        waits = suffix == ".json" or n_cells > _MOST_CELLS_WRITTEN_AHEAD
        with bl.collected_warnings() as notes:
            text = write if waits else write()
        st.download_button("Download", text, name, icon=":material/download:", on_click="ignore")
    if waits and suffix != ".json":
        notes.append("Any name that this format cannot hold is changed. JSON keeps them all.")
    if suffix in _MISREAD_BY:
        notes.append(_MISREAD_BY[suffix])
    if notes:
        st.container(height=90, width=340, border=False).caption(plain(" ".join(notes)))
