"""Show a view of ``bayeslab.views`` in the page."""

import secrets
from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from bayeslab.ui.workspace import Workspace
from bayeslab.views.graphs.payload import Payload
from bayeslab.views.web import assets

# Streamlit sends a component's script again whenever its data changes. So the large scripts come in
# a component that has no data, and each view brings only this.
_MOUNT = """
export default function ({ parentElement, data, setStateValue }) {
  let unmount;
  const mount = () => (unmount = globalThis.bayeslab.mount(parentElement, data, setStateValue));
  if (globalThis.bayeslab) mount();
  else globalThis.addEventListener("bayeslab-loaded", mount, { once: true });
  return () => {
    globalThis.removeEventListener("bayeslab-loaded", mount);
    unmount?.();
  };
}
"""


def load_scripts() -> None:
    """Call once on a page that shows a view."""
    script = f"{assets.script()}\nexport default function () {{}}"
    with st.container(key="scripts"):
        st.components.v2.component("bayeslab_scripts", js=script)(key="bayeslab-scripts")


def picture(
    workspace: Workspace, view: str, inputs: Hashable, draw: Callable[[], Payload]
) -> Payload:
    """A view's payload, drawn once for these inputs. Its id tells the browser when to start anew."""
    return workspace.remember(
        f"picture of {view}", inputs, lambda: {"view": view, "id": secrets.token_hex(6), **draw()}
    )


def show(payload: Payload, **on_message: Callable[[Any], None]) -> None:
    """Each keyword names a message that the view can send, and gives the function that takes it."""
    key = f"view-{payload['id']}"

    def forward(name: str) -> Callable[[], None]:
        return lambda: on_message[name](st.session_state[key][name])

    callbacks: dict[str, Any] = {f"on_{name}_change": forward(name) for name in on_message}
    view = st.components.v2.component("bayeslab_view", js=_MOUNT, css=assets.style())
    view(key=key, data=payload, **callbacks)


def show_with_requests(picture: Payload, moment: Payload, take: Callable[..., object]) -> None:
    """For a view that numbers what it asks for: ``take`` gets each request once, in order."""

    def take_new(requests: Any) -> None:
        for number, *request in requests:
            if number > picture["taken"]:
                picture["taken"] = number
                take(*request)

    picture.setdefault("taken", 0)
    show(picture | moment, requests=take_new)
