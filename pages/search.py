"""How does the search reach this graph?"""

import streamlit as st

from bayeslab.ui import component, searching
from bayeslab.ui.shell import enter
from bayeslab.ui.widgets import next_step, target_picker
from bayeslab.views.replay import replay_view

workspace = enter()
component.load_scripts()

with st.container(horizontal=True, vertical_alignment="center"):
    searching.method_picker(workspace)
    target_picker(workspace, label_visible=False)
    searching.settings(workspace)
    next_step("Explore", "explore")

search = workspace.search()
component.show(component.picture(workspace, "player", search, lambda: replay_view(search)))
