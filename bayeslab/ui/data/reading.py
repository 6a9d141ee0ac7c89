"""Change how a file is read: each of the reader's options has a widget here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from bayeslab.tables.options import TYPES, ReadOptions
from bayeslab.tables.reading.outline import DELIMITERS
from bayeslab.tables.report import TableReport
from bayeslab.ui.notices import refusable
from bayeslab.ui.opening import Attempt
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import chips, labelled, tied
from bayeslab.ui.workspace import Workspace

Change = Callable[[ReadOptions], ReadOptions]

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949")
_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "encoding": ("Encoding", {name: name for name in _ENCODINGS}),
    "delimiter": ("Split at", DELIMITERS | {" ": "spaces"}),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "header_rows": ("The header has", {0: "no row", 1: "one row", 2: "two rows", 3: "three rows"}),
    "day_first": ("Dates start with", {True: "the day", False: "the month"}),
}
_LINES = {"first_line": "From line", "last_line": "To line"}
_MARKS = {"na_values": "Also means missing", "keep_values": "Does not mean missing"}
_MOST_STATES = 200


def change_reading(workspace: Workspace, change: Change, of_the_open_file: bool = False) -> None:
    """Read a file again: the one being tried, if there is one. Quick changes add up."""
    attempt = workspace.attempt
    source = workspace.project.source
    if attempt and (attempt.is_rereading or not of_the_open_file):
        workspace.attempt = replace(attempt, reading=change(attempt.reading), is_refused=False)
    elif source.upload:
        reading = change(source.reading)
        workspace.attempt = Attempt(source.upload, reading, source.sample, is_rereading=True)


def editor(workspace: Workspace) -> None:
    source = workspace.project.source
    if source.upload is None:
        st.caption("These rows did not come from a file, so there is no other way to read them.")
    elif workspace.attempt:
        st.caption("Another file is being tried, above.")
    else:
        st.caption(f"Read as {plain(source.report.how_read)}.")
        _file_options(workspace, source.reading, source.report)
        _column_options(workspace, source.reading)


def of_a_refused_file(workspace: Workspace) -> None:
    attempt = workspace.attempt
    if attempt and attempt.is_refused:
        with st.expander(f"Try reading {plain(attempt.upload.name)} another way"):
            _file_options(workspace, attempt.reading, TableReport(attempt.upload.name))
            st.button("Leave it", on_click=setattr, args=(workspace, "attempt", None))


def _file_options(workspace: Workspace, options: ReadOptions, report: TableReport) -> None:
    def tied_to(option: str) -> dict[str, Any]:
        value = getattr(options, option)
        shown = list(value) if option in _MARKS else value
        return _tied(workspace, option, shown, partial(_with_option, option))

    choices = dict(_CHOICES)
    if report.format != "text":
        del choices["encoding"], choices["delimiter"]
    if report.sheets:
        choices = {"sheet": ("Sheet", {name: name for name in report.sheets}), **choices}
    with st.container(horizontal=True):
        for option, (label, labels) in choices.items():
            if (value := getattr(options, option)) not in (None, *labels):  # chosen in Python
                labels = {**labels, value: str(value)}
            st.selectbox(
                label, **labelled(labels), index=None, placeholder="as guessed", **tied_to(option)
            )
    with st.container(horizontal=True):
        for option, label in _LINES.items():
            st.number_input(
                label, 1, value=None, placeholder="as guessed", width=160, **tied_to(option)
            )
        for option, label in _MARKS.items():
            st.multiselect(
                label,
                getattr(options, option),
                accept_new_options=True,
                placeholder="Type a value",
                select_all=False,
                **tied_to(option),
            )
    st.toggle("Take Yes, yes and YES for one state", **tied_to("merge_case"))


def _column_options(workspace: Workspace, options: ReadOptions) -> None:
    table = workspace.project.table
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = sorted({*table, *options.types})
        name = st.selectbox(
            "Change the column", names, key="column to change", persist_state="session"
        )
        kind = _tied(
            workspace, f"type of {name}", options.types.get(name), partial(_with_type, name)
        )
        st.selectbox("Read it as", TYPES, None, placeholder="as guessed", **kind)
        marks = list(options.missing_in.get(name, ()))
        st.multiselect(
            "Means missing in it",
            marks,
            accept_new_options=True,
            placeholder="Type a value",
            select_all=False,
            **_tied(workspace, f"marks of {name}", marks, partial(_with_marks, name)),
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if name in table.select_dtypes("category"):
            states = [str(state) for state in table[name].cat.categories[:_MOST_STATES]]
            _state_options(workspace, options, name, states)
    merged = {
        (column, old): f"{column}: {old} → {new}"
        for column, merges in options.merge.items()
        for old, new in merges.items()
    }
    if merged:
        chips(
            "Merged",
            merged,
            lambda merge: change_reading(workspace, partial(_without_merge, *merge)),
        )


def _state_options(
    workspace: Workspace, options: ReadOptions, name: str, states: list[str]
) -> None:
    first = list(options.order.get(name, ()))
    order = _tied(workspace, f"order of {name}", first, partial(_with_order, name))
    st.multiselect(
        "Put these states first", states, placeholder="In this order", select_all=False, **order
    )

    def merge() -> None:
        old, new = st.session_state["merge old"], st.session_state["merge new"]
        if None not in (old, new) and old != new:
            change_reading(workspace, partial(_with_merge, name, old, new))

    with st.popover("Merge states"), st.form("merge", clear_on_submit=True, border=False):
        st.selectbox("Read the state", states, None, key="merge old")
        st.selectbox("As", states, None, key="merge new")
        st.form_submit_button("Merge", on_click=refusable(merge))


def _tied(
    workspace: Workspace,
    key: str,
    shown: object,
    changed: Callable[[Any, ReadOptions], ReadOptions],
) -> dict[str, Any]:
    """A widget whose new value goes to ``changed``, with the options as they are by then."""
    return tied(
        f"reading.{key}", shown, lambda value: change_reading(workspace, partial(changed, value))
    )


def _with_option(option: str, value: Any, options: ReadOptions) -> ReadOptions:
    if option == "sheet":  # lines, columns and states are those of one sheet
        options = replace(
            options, first_line=None, last_line=None, missing_in={}, merge={}, order={}, types={}
        )
    return replace(options, **{option: value})


def _with_type(name: str, kind: Any, options: ReadOptions) -> ReadOptions:
    types = {column: chosen for column, chosen in options.types.items() if column != name}
    return replace(options, types=types if kind is None else {**types, name: kind})


def _with_marks(name: str, marks: list[str], options: ReadOptions) -> ReadOptions:
    others = {column: chosen for column, chosen in options.missing_in.items() if column != name}
    return replace(options, missing_in={**others, name: marks} if marks else others)


def _with_order(name: str, first: list[str], options: ReadOptions) -> ReadOptions:
    return replace(options, order={**options.order, name: first})


def _with_merge(name: str, old: str, new: str, options: ReadOptions) -> ReadOptions:
    """What was merged into the old state follows it into the new one."""
    earlier = options.merge.get(name, {})
    merges = {state: new if into == old else into for state, into in earlier.items()}
    first = [state for state in options.order.get(name, ()) if state != old]
    options = replace(options, merge={**options.merge, name: {**merges, old: new}})
    return _with_order(name, first, options)


def _without_merge(name: str, old: str, options: ReadOptions) -> ReadOptions:
    rest = {state: into for state, into in options.merge.get(name, {}).items() if state != old}
    others = {column: merges for column, merges in options.merge.items() if column != name}
    return replace(options, merge={**others, name: rest} if rest else others)
