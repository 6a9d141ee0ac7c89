"""The Data page's ways to load a table, and what it has to tell of one."""

from functools import partial
from typing import IO

import streamlit as st

from bayeslab.errors import BayesLabError, counted
from bayeslab.project.project import Project
from bayeslab.project.source import Upload
from bayeslab.samples import load_sample, samples
from bayeslab.ui.data.reading import change_reading
from bayeslab.ui.opening import Attempt
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import tied, upload
from bayeslab.ui.workspace import Workspace

_MOST_SHOWN = 50
_LINES_IN_VIEW = 7
_NOTE = ":gray[:material/info:]"
_WARNING = ":orange[:material/warning:]"


def uploader(workspace: Workspace) -> None:
    def take(file: IO[bytes]) -> None:
        workspace.attempt = Attempt(Upload.of(file))

    upload("Upload a table (CSV, Excel, Parquet), a network, or saved work", take)


def sample_picker(workspace: Workspace) -> None:
    def take(name: str | None) -> None:
        if name:
            workspace.open_sample(name)

    shown = workspace.project.source.sample
    st.pills("Or pick a sample", list(samples()), wrap=True, **tied("sample", shown, take))
    if shown:
        sample = load_sample(shown)
        st.caption(plain(sample.about), help=plain(sample.credit))


def reading_report(workspace: Workspace) -> None:
    """What is offered, what may mislead, and what was skipped, merged or set aside."""
    source = workspace.project.source
    offers = source.report.offers if source.upload else ()
    notes = _notes(workspace.project)
    if not (offers or notes):
        return
    with st.container(border=True, gap="xxsmall", key="notes"):
        if 2 * len(offers) + len(notes) > _LINES_IN_VIEW:
            counts = f"{counted(len(offers), 'question')} and {counted(len(notes), 'note')}"
            st.caption(f"{counts} on this table. Scroll for them all.")
        for offer in offers[:_MOST_SHOWN]:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.markdown(f":blue[:material/help:] {plain(offer.text)}", width="stretch")
                st.button(
                    "Merge them" if offer.merge else "Read as blank",
                    key=f"remove-offer-{offer.text}",
                    on_click=partial(
                        change_reading, workspace, offer.accepted, of_the_open_file=True
                    ),
                )
        st.markdown("  \n".join(f"{icon} {plain(note)}" for icon, note in notes[:_MOST_SHOWN]))
        if len(notes) > _MOST_SHOWN:
            st.caption(f"And {len(notes) - _MOST_SHOWN:,} more; bayeslab inspect lists them all.")


def _notes(project: Project) -> list[tuple[str, str]]:
    """Each with its icon."""
    notes = list(project.source.report.notes)
    for name, column in project.columns.items():
        if column.reason:
            notes.append(f"{name!r} was set aside, as {column.reason}.")
    for name, kind in project.source.reading.types.items():
        if kind == "ignore":
            notes.append(f"{name!r} is ignored; Reading can bring it back.")
    return [
        *_dropped_rows(project),
        *((_NOTE, note) for note in notes),
        *((_WARNING, warning) for warning in project.warnings),
    ]


def _dropped_rows(project: Project) -> list[tuple[str, str]]:
    if project.missing != "drop":
        return []
    try:
        n_left = project.data.n_rows
    except BayesLabError:
        return [
            (_WARNING, "Every row has a blank, so none is left. Choose another way under Blanks.")
        ]
    return [(_NOTE, f"Rows with a blank are dropped: {n_left:,} of {len(project.table):,} remain.")]
