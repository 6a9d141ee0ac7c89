from playwright.sync_api import expect

from tests.ui.actions import choose, expect_belief, go_to, pick, press, settle, state


def add_node(page, name, parents=(), kind=None, label="Its parents"):
    page.get_by_placeholder("A new node's name").fill(name)
    press(page, "Add")
    expect(page.locator(".editor").get_by_role("button", name=name, exact=True)).to_be_attached()
    settle(page)
    if kind:
        choose(page, kind)
    for parent in parents:
        pick(page, label, parent)


def paste(page, cell, text):
    page.get_by_label(cell, exact=True).evaluate(
        """(input, text) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", text);
            input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        text,
    )
    settle(page)


def test_the_umbrella_decision_from_nothing(page, server):
    page.goto(f"{server}/build")
    add_node(page, "wet")
    paste(page, "P(yes)", "30%\t70%\r\n")
    add_node(page, "warning", ["wet"])
    paste(page, "P(no) given no", "wet\tno\tyes\nno\t0,9\t0,1\nyes\t0,2\t0,8\n")
    add_node(page, "take", ["warning"], "Decision", "What is known when it is made")
    add_node(page, "comfort", ["wet", "take"], "Utility", "What it depends on")
    paste(page, "Payoff given yes, no", "70\n0\n20\n100")
    expect(page.locator(".grid")).to_contain_text("Nothing was pasted")
    paste(page, "Payoff given yes, yes", "70\n0\n20\n100")
    press(page, "Open in Explore")

    panel = page.locator(".st-key-panel")
    expect(panel).to_contain_text("For take, choose yes if warning = yes; otherwise no.")
    expect(panel).to_contain_text("81.2")
    state(page, "warning", "yes").click()
    expect_belief(page, "wet", "yes", 24 / 31)
    expect(state(page, "take", "yes").locator("output")).to_have_text(f"{1820 / 31:.2f}")
    state(page, "warning", "yes").click()
    choose(page, "What matters")
    expect(panel).to_contain_text("If P(wet = yes) rises from 30.0% to 53.3%, yes becomes best.")


def test_a_noisy_node_is_edited_by_its_causes(page, server):
    page.goto(f"{server}/build")
    add_node(page, "flu")
    add_node(page, "cold")
    add_node(page, "fever", ["flu", "cold"], "Noisy-OR", "Its causes")
    paste(page, "P(yes) given flu = yes", "0.8\n0\n0.6\n0\n0.1")
    press(page, "Open in Explore")
    state(page, "flu", "yes").click()
    state(page, "cold", "yes").click()
    expect_belief(page, "fever", "yes", 0.928)
    go_to(page, "Build")
    expect(page.get_by_label("P(yes) given cold = yes")).to_have_value("0.6")
