"""What follows from this evidence, and do the methods agree?"""

import streamlit as st

from bayeslab.ui import component, exploring
from bayeslab.ui.shell import enter
from bayeslab.ui.text import plain

workspace = enter()
component.load_scripts()
left, right = st.columns([2.6, 1], gap="medium")

with left:
    bar = st.container(horizontal=True, vertical_alignment="center")
    with right:
        network = workspace.network()
    given = exploring.findings(workspace, network)
    with bar:
        exploring.evidence_bar(workspace, given)
        exploring.left_out(workspace, network)
        exploring.settings(workspace, network)
    trouble = exploring.graph(workspace, network, given)

with right:
    if trouble:
        st.error(plain(trouble))
        st.button("Undo the last finding", on_click=workspace.choices.undo, type="primary")
    else:
        exploring.comparison(workspace, network, given)
