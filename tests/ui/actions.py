"""What a user does in the browser."""

from playwright.sync_api import expect


def settle(page):
    """Wait for the run that the last action started."""
    page.wait_for_timeout(250)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def go_to(page, name):
    page.get_by_role("link", name=name).click()
    settle(page)


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )
    settle(page)


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)
    box.blur()


def choose(page, text):
    page.get_by_text(text, exact=True).first.click()
    settle(page)


def state(page, name, value):
    return page.get_by_role("group", name=name, exact=True).get_by_label(
        f"{name}: {value}", exact=True
    )


def expect_belief(page, name, value, probability):
    expect(state(page, name, value).locator("output")).to_have_text(f"{100 * probability:.1f}")


def download(page, name):
    with page.expect_download() as saved:
        page.get_by_role("button", name=name).click()
    return saved.value.path()


def type_in(page, label, text):
    page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
