"""What surrounds every page: navigation, the compile notice, and errors put in words."""

import logging
import threading
from pathlib import Path

import streamlit as st

from bayeslab.compiling import announce_compiling
from bayeslab.errors import BayesLabError
from bayeslab.paths import APP_FOLDER
from bayeslab.ui import saving
from bayeslab.ui.server import stay_offline
from bayeslab.ui.store import IDLE_HOURS, Store
from bayeslab.ui.text import plain
from bayeslab.ui.workspace import Workspace
from bayeslab.views.palette import GRAPH

_PAGES = ("data", "search", "explore", "compare", "build", "lessons")
# A Material icon, for the app or for a page, would be fetched from outside for the browser's tab.
_ICON = Path(__file__).with_name("icon.svg")
_STYLE = Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def navigate() -> None:
    stay_offline()
    st.set_page_config(page_title="bayeslab", page_icon=_ICON, layout="wide")
    current = st.navigation([page(name) for name in _PAGES], position="top")
    st.session_state.setdefault("browser", st.context.cookies.get(_cookie()))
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
    if "browser" not in st.session_state:
        # A link straight to a page, just after the server starts, skips app.py. Asking for
        # navigation once makes Streamlit go through it from then on.
        st.navigation([page(name) for name in _PAGES], position="top")
        st.rerun()
    known = st.session_state.browser
    st.session_state.browser, workspace = _store().find(known)
    if known and known != st.session_state.browser:
        st.toast(
            f"Earlier work is gone: it is dropped after {IDLE_HOURS} idle hours, or a restart."
        )
    with st.container(key="corner", horizontal=True):
        # The key lives in a cookie, not in the address, which people share and project.
        cookie = f"{_cookie()}={st.session_state.browser}; path=/; SameSite=Strict"
        st.html(f"<script>document.cookie = '{cookie}'</script>", unsafe_allow_javascript=True)
        st.download_button(
            "Save work",
            workspace.saved,
            f"{Path(workspace.loaded.name).stem}{saving.SUFFIX}",
            icon=":material/save:",
            help="The table and everything chosen, as one file. Upload it on the Data page to go on.",
            type="tertiary",
            on_click="ignore",
        )
    return workspace


def _cookie() -> str:
    return f"bayeslab-{st.get_option('server.port')}"  # browsers share cookies between ports


@st.cache_resource(show_spinner=False)
def _store() -> Store:
    store = Store()
    threading.Thread(target=store.sweep_every_minute, daemon=True).start()
    return store
