"""Change how a file is read: each of the reader's options has a widget here."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from bayeslab.errors import BayesLabError
from bayeslab.tables.options import TYPES, ReadOptions
from bayeslab.tables.reading.outline import DELIMITERS
from bayeslab.ui.loaded import Upload
from bayeslab.ui.store import IDLE_HOURS
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import chips, refusable
from bayeslab.ui.workspace import Workspace

_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "big5", "cp932", "cp949")
_CHOICES: dict[str, tuple[str, Mapping[Any, str]]] = {
    "encoding": ("Encoding", {name: name for name in _ENCODINGS}),
    "delimiter": ("Split at", DELIMITERS | {" ": "spaces"}),
    "decimal": ("Decimal mark", {".": "point: 1.5", ",": "comma: 1,5"}),
    "header": ("The first row holds", {True: "names", False: "data"}),
    "day_first": ("Dates start with", {True: "the day", False: "the month"}),
}
_MOST_STATES = 200


class Reading:
    def __init__(self, workspace: Workspace, upload: Upload, options: ReadOptions) -> None:
        self._workspace, self._upload, self._options = workspace, upload, options

    def of_the_file(self) -> None:
        is_loaded = self._upload is self._workspace.loaded.upload
        choices, report = dict(_CHOICES), self._workspace.loaded.report
        if is_loaded and report.format != "text":
            del choices["encoding"], choices["delimiter"]
        if is_loaded and report.sheets:
            choices = {"sheet": ("Sheet", {name: name for name in report.sheets}), **choices}
        with st.container(horizontal=True):
            for option, (label, names) in choices.items():
                st.selectbox(
                    label,
                    list(names),
                    None,
                    names.__getitem__,
                    placeholder="as guessed",
                    **self._tied(option),
                )
        with st.container(horizontal=True):
            for option, label in (("first_line", "From line"), ("last_line", "To line")):
                st.number_input(
                    label, 1, value=None, placeholder="as guessed", width=160, **self._tied(option)
                )
            for option, label in (
                ("na_values", "Also means missing"),
                ("keep_values", "Does not mean missing"),
            ):
                tied = self._tied(option, list(getattr(self._options, option)))
                values = getattr(self._options, option)
                st.multiselect(
                    label,
                    values,
                    accept_new_options=True,
                    placeholder="Type a value",
                    select_all=False,
                    **tied,
                )
        st.toggle("Take Yes, yes and YES for one state", **self._tied("merge_case"))

    def of_a_column(self) -> None:
        options, table = self._options, self._workspace.loaded.table
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                "Change the column",
                sorted({*table, *options.types}),
                key="column to change",
                persist_state="session",
            )

            def retyped(kind: str | None) -> dict[str, str]:
                return {n: own for n, own in {**options.types, name: kind}.items() if own}

            tied = self._tied("types", options.types.get(name), retyped)
            st.selectbox("Read it as", TYPES, None, placeholder="as guessed", **tied)
            if name in table.select_dtypes("category"):
                self._states(
                    name, [str(state) for state in table[name].cat.categories[:_MOST_STATES]]
                )
        merged = {
            (n, old): f"{n}: {old} → {new}"
            for n, own in options.merge.items()
            for old, new in own.items()
        }
        if merged:
            chips("Merged", merged, lambda kept: refusable(lambda: self._keep_merges(kept))())

    def _states(self, name: str, states: list[str]) -> None:
        options = self._options
        tied = self._tied(
            "order", list(options.order.get(name, ())), lambda first: {**options.order, name: first}
        )
        st.multiselect(
            "Put these states first", states, placeholder="In this order", select_all=False, **tied
        )
        with st.popover("Merge states"):
            old = st.selectbox("Read the state", states, None)
            new = st.selectbox("As", [state for state in states if state != old], None)
            st.button(
                "Merge",
                disabled=None in (old, new),
                on_click=refusable(lambda: self._merge(name, str(old), str(new))),
            )

    def _merge(self, name: str, old: str, new: str) -> None:
        options = self._options
        own = {a: new if b == old else b for a, b in options.merge.get(name, {}).items()} | {
            old: new
        }
        first = [state for state in options.order.get(name, ()) if state != old]
        self._change(merge={**options.merge, name: own}, order={**options.order, name: first})

    def _keep_merges(self, kept: list[tuple[str, str]]) -> None:
        merge: dict[str, dict[str, str]] = {}
        for name, old in kept:
            merge.setdefault(name, {})[old] = self._options.merge[name][old]
        self._change(merge=merge)

    def _tied(
        self, option: str, shown: object = ..., meant: Callable[[Any], object] = lambda value: value
    ) -> dict[str, Any]:
        """A widget's arguments. It shows the option, or ``shown``; a change sets what is ``meant`` by it."""
        key = f"reading.{option}"
        st.session_state[key] = getattr(self._options, option) if shown is ... else shown
        return {
            "key": key,
            "on_change": refusable(lambda: self._change(**{option: meant(st.session_state[key])})),
        }

    def _change(self, **changes: Any) -> None:
        options = replace(self._options, **changes)
        if "sheet" not in changes:
            self._workspace.read(self._upload, options)
            return
        options = replace(options, first_line=None, last_line=None)
        try:
            self._workspace.read(self._upload, options)
        except BayesLabError:  # the other sheet lacks a column or a state that was changed
            self._workspace.read(self._upload, replace(options, merge={}, order={}, types={}))


def editor(workspace: Workspace) -> None:
    loaded = workspace.loaded
    if not loaded.upload or workspace.refused:
        st.caption(
            "Another file is being tried, above."
            if loaded.upload
            else "These rows were drawn from a network."
        )
        return
    st.caption(
        f"Read as {plain(loaded.report.how_read)}. The server drops it after {IDLE_HOURS} idle hours."
    )
    reading = Reading(workspace, loaded.upload, loaded.reading)
    reading.of_the_file()
    reading.of_a_column()
