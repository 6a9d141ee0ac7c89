import contextlib
import html
import io
import re

import pytest

import bayeslab as bl
from bayeslab.cli import run
from bayeslab.inference.scenario import Scenario
from bayeslab.views.graphs import live
from tests.reference import SAMPLES


def test_the_command_writes_a_report_whose_python_runs(tmp_path):
    path = tmp_path / "report.html"
    assert run(["report", str(SAMPLES / "penguins.csv"), "--target", "sex", "-o", str(path)]) == 0
    text = path.read_text()
    assert "sex is female in 49.5% of the 333 rows." in text
    code = html.unescape(re.search("(?s)<pre>(.*)</pre>", text)[1])
    with contextlib.chdir(SAMPLES), contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(code, {})
    assert "This network" in printed.getvalue()


def test_a_large_network_is_a_still_picture_and_scenarios_are_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(live, "MOST_TABLE_CELLS", 10)
    project = bl.Project(bl.load_sample("commute"))
    project.pages.explore.saved["Wet"] = Scenario({"rain": "yes"})
    project.report(tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text()
    assert "still picture" in text
    assert "<script" not in text
    assert (
        f"{bl.query(project.network, 'traffic', {'rain': 'yes'})['heavy']:.1%}"
        in text.partition("Wet")[2]
    )


def test_a_report_needs_a_target(tmp_path):
    with pytest.raises(bl.BayesLabError, match="one or more targets"):
        bl.Project(bl.load_sample("commute"), []).report(tmp_path / "report.html")
