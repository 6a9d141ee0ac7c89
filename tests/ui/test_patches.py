"""Each of these fails if a change in Streamlit leaves our patch without effect."""

import requests
from streamlit import net_util
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util

from bayeslab.ui.patches import stay_offline


def test_a_foreign_origin_makes_streamlit_look_up_no_address(monkeypatch):
    lookups = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda name=name: lookups.append(name))
    monkeypatch.setattr(requests, "get", lambda *_, **__: lookups.append("a request"))
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")
    assert set(lookups) == {"get_external_ip", "get_internal_ip"}

    lookups.clear()
    stay_offline()
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.invalid")
    assert lookups == []


def test_streamlit_lets_go_of_its_copy_of_an_upload():
    def script(record):
        import streamlit as st
        from streamlit.runtime.scriptrunner import get_script_run_ctx

        from bayeslab.ui.patches import release_uploads

        context = get_script_run_ctx()
        files = context.uploaded_file_mgr
        files.add_file(context.session_id, record)
        st.text(len(files.get_files(context.session_id, ["1"])))
        release_uploads()
        st.text(len(files.get_files(context.session_id, ["1"])))

    app = AppTest.from_function(
        script, args=(UploadedFileRec("1", "a.csv", "text/csv", b"a"),)
    ).run()
    assert [text.value for text in app.text] == ["1", "0"]
