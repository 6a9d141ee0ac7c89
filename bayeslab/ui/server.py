"""Start the app's server."""

import socket
import threading
import time
from importlib import import_module

from streamlit import net_util, runtime
from streamlit.web import cli

from bayeslab.errors import BayesLabError
from bayeslab.paths import APP_FOLDER


def serve(host: str, port: int | None, open_browser: bool) -> None:
    """The other settings are in .streamlit/config.toml, so that ``streamlit run`` gets them too."""
    _check_free(host, port or 0)
    stay_offline()
    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] * (port is not None)
    flags += ["--server.headless=true"] * (not open_browser)
    threading.Thread(target=_warm_up, daemon=True).start()
    cli.main(["run", str(APP_FOLDER / "app.py"), *flags], standalone_mode=False)


def stay_offline() -> None:
    """Streamlit asks an outside service for this machine's address, and has no setting to stop it."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def _warm_up() -> None:
    """Load the library and the first sample while the browser is loading its own scripts."""
    while not runtime.exists():
        time.sleep(0.02)
    # A page starts with the same import, so it waits for this one and does not race it.
    import_module("bayeslab.ui.shell").Workspace()


def _check_free(host: str, port: int) -> None:
    try:
        socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ).close()
    except OSError as error:
        place = f"{host}, port {port}" if port else host
        raise BayesLabError(
            f"The app cannot listen on {place}: {error.strerror}. Choose another --port or --host."
        ) from None
