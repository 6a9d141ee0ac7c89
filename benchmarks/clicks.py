"""From a click on a state of alarm to the frame that shows the new beliefs, in headless Chromium."""

import socket
import statistics
import subprocess
import sys
import time

from playwright.sync_api import Error, Page, sync_playwright

from bayeslab.samples import FOLDER
from benchmarks.common import chromium, print_table

CLICKS = 30
TIME_A_CLICK = """(button) => new Promise((done) => {
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  new MutationObserver(painted).observe(button.closest(".boxes"), { attributeFilter: ["data-clicks"] });
  button.click();
})"""


def measure(page: Page, address: str) -> list[float]:
    for _ in range(50):
        try:
            page.goto(address)
            break
        except Error:
            time.sleep(0.3)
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
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "bayeslab", "--no-browser", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            with sync_playwright() as playwright:
                times = measure(chromium(playwright), f"http://127.0.0.1:{port}")
        finally:
            server.terminate()
    row = [CLICKS, f"{statistics.median(times):.0f}", f"{max(times):.0f}"]
    print_table(["Clicks", "Median, milliseconds", "Slowest"], [row])


if __name__ == "__main__":
    main()
