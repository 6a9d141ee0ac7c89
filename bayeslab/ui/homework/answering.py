"""A student's side of a worksheet."""

from functools import partial
from typing import IO

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from bayeslab.errors import BayesLabError
from bayeslab.homework import Worksheet, read_answers, read_worksheet
from bayeslab.homework.files import answers_text
from bayeslab.homework.shipped import shipped_worksheets
from bayeslab.ui import notices
from bayeslab.ui.homework import exercise
from bayeslab.ui.homework.names import file_name
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import assign, bound, upload
from bayeslab.ui.workspace import Workspace


def show(workspace: Workspace, bar: DeltaGenerator) -> None:
    page = workspace.project.pages.homework
    worksheet = page.opened
    if worksheet is None or not worksheet.questions:
        _choose(workspace)
        return
    with bar:
        st.markdown(f"**{plain(worksheet.title)}**", width="stretch")
        st.text_input(
            "Your name or number",
            placeholder="Your name or number",
            label_visibility="collapsed",
            width=200,
            **bound(workspace, "pages.homework.student"),
        )
        st.button("Close", on_click=assign, args=(workspace, "pages.homework.opened", None))
    if not page.student.strip():
        st.info("Type your name or number above, and press Enter. It decides your own figures.")
        return
    inputs = worksheet.fingerprint, page.student
    exercises = workspace.project.results.remember(
        "exercises", inputs, partial(worksheet.exercises, page.student)
    )
    page.question = min(page.question, len(exercises))
    _progress(workspace, worksheet)
    exercise.show(workspace, worksheet, exercises[page.question - 1])


def _choose(workspace: Workspace) -> None:
    def open_sheet(worksheet: Worksheet) -> None:
        workspace.project.pages.homework.open(worksheet)

    def take(file: IO[bytes]) -> None:
        open_sheet(read_worksheet(file))

    left, right = st.columns(2, gap="large")
    with left:
        upload("The worksheet that you were given", take)
        notices.show_refusal()
    with right:
        st.caption("Or practise with one that follows the lessons")
        for worksheet in shipped_worksheets():
            st.button(worksheet.title, on_click=open_sheet, args=(worksheet,), width="stretch")


def _progress(workspace: Workspace, worksheet: Worksheet) -> None:
    page = workspace.project.pages.homework
    answers = page.answers_to(worksheet.fingerprint, page.student)

    def resume(file: IO[bytes]) -> None:
        saved = read_answers(file)
        if saved.worksheet != worksheet.fingerprint:
            raise BayesLabError(
                "Those answers are to another worksheet. Close this one, and open that."
            )
        worksheet.exercises(saved.student)  # refuses a name that cannot be used
        workspace.project.pages.homework.keep(saved)
        workspace.project.pages.homework.student = saved.student

    n_questions = len(worksheet.questions)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("Question", width="content")
        st.pills(
            "Question",
            range(1, n_questions + 1),
            required=True,
            wrap=True,
            label_visibility="collapsed",
            **bound(workspace, "pages.homework.question"),
        )
        n_answered = sum(any(given) for given in answers.given.values())
        st.caption(f"{n_answered} of {n_questions} answered", width="stretch")
        st.download_button(
            "Save my answers",
            lambda: answers_text(answers),
            file_name(worksheet.title, answers.student),
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Resume", type="tertiary"):
            upload("Answers that you saved. They replace those here under the same name", resume)
