import numpy as np
import pytest
from playwright.sync_api import expect

import bayeslab as bl
from tests.ui.actions import choose, download, pick, settle

NASTY = "</script><img src=x onerror=alert(1)>&amp;"


def test_from_the_findings_to_a_report_and_a_group_in_explore(page, server):
    page.goto(f"{server}/findings")
    expect(page.get_by_text("It goes most with late")).to_be_visible()
    choose(page, "Effect")
    pick(page, "What would changing", "umbrella")
    expect(page.get_by_text("with rain held fixed. That could be chance.")).to_be_visible()
    page.get_by_role("button", name="Add to the report").click()
    settle(page)
    assert "Changing umbrella from no to yes" in download(page, "Save the report").read_text()
    choose(page, "Groups")
    page.get_by_role("button", name="Explore").first.click()
    expect(page.locator(".box.observed").first).to_be_visible()


def test_the_reports_clicks_give_the_librarys_beliefs_and_its_text_stays_text(page, tmp_path):
    table = bl.load_sample("anes96").table().rename(columns={"party": NASTY})
    table["note"] = [f"secret-{number}" for number in range(len(table))]
    project = bl.Project(table, ["vote"])
    project.report(tmp_path / "report.html")
    assert "secret-" not in (tmp_path / "report.html").read_text()
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("img")).to_have_count(0)
    expect(page.get_by_text(f"It goes most with {NASTY}")).to_be_visible()

    rows = page.locator("figure .state")
    given = {}
    for number in np.random.default_rng(0).permutation(rows.count())[:6]:
        row = rows.nth(int(number))
        row.click()
        given[row.evaluate("row => row.parentNode.dataset.variable")] = row.get_attribute(
            "data-state"
        )
        exact = bl.marginals(project.network, given)
        shown = rows.evaluate_all(
            "rows => rows.map(r => [r.parentNode.dataset.variable, r.dataset.state, +r.dataset.belief])"
        )
        assert [belief for *_, belief in shown] == pytest.approx(
            [exact[name][state] for name, state, _ in shown], abs=1e-9
        )
