"""What surrounds every page: navigation, the compile notice, and errors put in words."""

import logging
from pathlib import Path

import streamlit as st

from bayeslab.compiling import announce_compiling
from bayeslab.errors import BayesLabError
from bayeslab.paths import APP_FOLDER
from bayeslab.ui.server import stay_offline
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace
from bayeslab.views.palette import GRAPH

_PAGES = ("data", "search", "explore", "compare")
# A Material icon, for the app or for a page, would be fetched from outside for the browser's tab.
_ICON = Path(__file__).with_name("icon.svg")
_STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def navigate() -> None:
    stay_offline()
    st.set_page_config(page_title="bayeslab", page_icon=_ICON, layout="wide")
    current = st.navigation([page(name) for name in _PAGES], position="top")
    st.session_state.setdefault("workspace", None)
    st.html(f"<style>:root {{ --evidence: {GRAPH['evidence']}; }} {_STYLE}</style>")
    try:
        with announce_compiling(lambda message: st.toast(message, duration="long")):
            current.run()
    except BayesLabError as error:
        st.error(plain(error))
    except Exception:
        logging.getLogger("bayeslab").exception("A page failed")
        st.error(
            "bayeslab ran into a fault of its own. Your work is safe; the terminal has the details."
        )


def page(name: str) -> st.Page:
    return st.Page(
        APP_FOLDER / "pages" / f"{name}.py",
        title=name.capitalize(),
        default=name == "data",
    )


def enter() -> Workspace:
    """The first call of every page. Returns this browser's workspace."""
    if "workspace" not in st.session_state:
        # A link straight to a page, just after the server starts, skips app.py. Asking for
        # navigation once makes Streamlit go through it from then on.
        st.navigation([page(name) for name in _PAGES], position="top")
        st.rerun()
    if st.session_state.workspace is None:
        st.session_state.workspace = Workspace()
    return st.session_state.workspace
