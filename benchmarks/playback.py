"""Frames a second while a search over 100 nodes plays, every test shown, in headless Chromium."""

from playwright.sync_api import sync_playwright

import bayeslab as bl
from benchmarks.common import chromium, print_table

COUNT_FRAMES = """() => new Promise((done) => {
  let [frames, start] = [0, performance.now()];
  const tick = (now) => now - start < 3000 ? (frames++, requestAnimationFrame(tick)) : done(frames / 3);
  requestAnimationFrame(tick);
})"""


def main() -> None:
    rows = bl.sample(bl.random_network(100, 230, seed=2), 20_000)
    search = bl.learn_structure(rows, method="las")
    print(f"{len(search.trace.nodes)} nodes, {len(search.trace):,} events\n")
    with sync_playwright() as playwright:
        page = chromium(playwright)
        page.set_content(bl.replay_html(search))
        page.get_by_label("Every test").check()
        page.get_by_label("Speed").select_option("100")
        slider, results = page.get_by_label("Position"), []
        for share in (0, 0.05, 0.2, 0.5, 0.95):
            slider.fill(str(int(share * int(slider.get_attribute("max")))))
            edges = page.locator("[data-counter=edges]").inner_text()
            page.get_by_role("button", name="Play").click()
            results.append([f"{share:.0%}", edges, f"{page.evaluate(COUNT_FRAMES):.0f}"])
    print_table(["Place in the replay", "Edges drawn", "Frames a second"], results)


if __name__ == "__main__":
    main()
