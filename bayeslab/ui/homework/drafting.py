"""The worksheet that a teacher is putting together."""

import streamlit as st

from bayeslab.homework.files import worksheet_text
from bayeslab.ui import notices
from bayeslab.ui.homework.names import file_name
from bayeslab.ui.text import plain
from bayeslab.ui.widgets import tied
from bayeslab.ui.workspace import Workspace


def show(workspace: Workspace) -> None:
    def redraft(**changes: object) -> None:
        workspace.project.pages.homework.redraft(**changes)

    def try_it() -> None:
        page = workspace.project.pages.homework
        page.open(page.draft)

    draft = workspace.project.pages.homework.draft
    left, right = st.columns([1, 1.6], gap="large")
    with left:
        st.text_input("Title", **tied("draft title", draft.title, lambda new: redraft(title=new)))
        st.toggle(
            "Practice: check each answer at once",
            **tied("draft practice", draft.practice, lambda new: redraft(practice=new)),
        )
        with st.container(horizontal=True):
            st.download_button(
                "Save the worksheet",
                worksheet_text(draft),
                file_name(draft.title),
                type="primary",
                icon=":material/download:",
                on_click="ignore",
                disabled=not draft.questions,
            )
            st.button("Try it", on_click=try_it, disabled=not draft.questions)
        st.caption(
            "Each student gets their own figures. Put the files that they hand in into a folder, and run "
            "`bayeslab mark WORKSHEET FOLDER`. A student can compute the answers with this app, so it is "
            "for practice and not for exams."
        )
    with right:
        for position, question in enumerate(draft.questions):
            with st.container(horizontal=True, vertical_alignment="center", border=True):
                st.markdown(f"**{position + 1}.** {plain(question.summary)}", width="stretch")
                st.button(
                    "Remove",
                    key=f"remove {position} of {draft.fingerprint}",
                    type="tertiary",
                    on_click=_remove,
                    args=(workspace, position),
                )
        st.info(
            "To add a question, set it up in Explore, Search or Build, and press **Set as homework** "
            "at the top."
        )


def _remove(workspace: Workspace, position: int) -> None:
    def put_back() -> None:
        page = workspace.project.pages.homework
        now = page.draft.questions
        page.redraft(questions=[*now[:position], *removed, *now[position:]])

    before = workspace.project.pages.homework.draft.questions
    removed = before[position : position + 1]
    workspace.project.pages.homework.redraft(questions=before[:position] + before[position + 1 :])
    notices.tell(f"Question {position + 1} is removed.", put_back)
