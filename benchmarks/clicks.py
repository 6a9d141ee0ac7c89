"""From a click on a state of alarm to the frame that shows the new beliefs, in headless Chromium."""

import statistics

from playwright.sync_api import Page, sync_playwright

from bayeslab.samples import FOLDER
from benchmarks.common import chromium, print_table, server

CLICKS = 30
TIME_A_CLICK = """(button) => new Promise((done) => {
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  new MutationObserver(painted).observe(button.closest(".boxes"), { attributeFilter: ["data-clicks"] });
  button.click();
})"""


def measure(page: Page, address: str) -> list[float]:
    page.goto(address)
    page.locator("input[type=file]").set_input_files(FOLDER / "alarm.bif")
    page.get_by_text("This is a network").wait_for()
    page.get_by_role("link", name="Explore").click()
    times = []
    for i in range(CLICKS):
        page.locator(".stVegaLiteChart").wait_for(timeout=60_000)
        page.wait_for_timeout(1200)
        button = page.locator(".box").nth(7 * (i % 5)).get_by_role("button").last
        times.append(button.evaluate(TIME_A_CLICK))
    return times


def main() -> None:
    with server() as (address, _), sync_playwright() as playwright:
        times = measure(chromium(playwright), address)
    row = [CLICKS, f"{statistics.median(times):.0f}", f"{max(times):.0f}"]
    print_table(["Clicks", "Median, milliseconds", "Slowest"], [row])


if __name__ == "__main__":
    main()
