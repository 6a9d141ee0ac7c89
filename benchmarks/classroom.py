"""A class on one server. Each student loads a sample, searches, and clicks evidence every 3 to 7 s."""

import asyncio
import random
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from playwright.sync_api import sync_playwright
from websockets.asyncio.client import connect

import bayeslab as bl
from benchmarks.common import chromium, print_table, server
from benchmarks.student import Student

CLICKS = 10
IDLE_SECONDS = 150
SHORT_IDLE = f"import bayeslab.ui.store as store; store.IDLE_SECONDS = {IDLE_SECONDS}"
SAMPLES = ["asia", "alarm", "nhanes", "penguins", "anes96", "commute"]


async def attend(address: str, seat: int, everyone: asyncio.Barrier) -> tuple[list[float], int]:
    """The seconds from each click to the whole new page, and the number of errors and wrong answers."""
    rng, sample = random.Random(seat), bl.load_sample(SAMPLES[seat % len(SAMPLES)])
    url = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(
        url, subprotocols=["streamlit"], max_size=None, proxy=None, ping_interval=None
    ) as connection:
        student, times, wrong = Student(connection), [], 0
        await student.go_to("")
        await student.pick_sample(sample.name)
        await student.go_to("search")
        await student.go_to("explore")
        nodes = student.view["graph"]["nodes"]
        wrong += {node["name"] for node in nodes if node["target"]} != set(sample.targets)
        place = rng.choice([i for i, node in enumerate(nodes) if not node["target"]])
        await everyone.wait()
        await asyncio.sleep(rng.uniform(0, 5))
        for click in range(1, CLICKS + 1):
            state, start = click % len(nodes[place]["states"]), time.perf_counter()
            await student.send(
                "clicks", [[click, nodes[place]["name"], nodes[place]["states"][state], False]]
            )
            await student.until(lambda click=click: student.view["clicks"] == click)
            if not student.view["live"]:
                await student.send("painted", click)
            await student.until_drawn()
            times.append(time.perf_counter() - start)
            wrong += student.view["evidence"] != [
                state if i == place else -1 for i in range(len(nodes))
            ]
            await asyncio.sleep(rng.uniform(3, 7))
        return times, wrong + len(student.faults)


async def lesson(address: str, n_students: int) -> list[tuple[list[float], int]]:
    everyone = asyncio.Barrier(n_students)
    return await asyncio.gather(*(attend(address, seat, everyone) for seat in range(n_students)))


def measure(name: str, n_students: int, address: str) -> list[object]:
    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        results = thread.submit(asyncio.run, lesson(address, n_students)).result()
    times = np.concatenate([seconds for seconds, _ in results])
    figures = (
        f"{np.median(times):.2f}",
        f"{np.quantile(times, 0.95):.2f}",
        f"{(times <= 1).mean():.0%}",
    )
    return [name, *figures, sum(faults for _, faults in results)]


def megabytes(process: psutil.Process) -> str:
    return f"{process.memory_info().rss // 2**20:,}"


def beside_a_heavy_search() -> list[object]:
    wide = bl.sample(bl.random_network(600, 1500), 5000).to_csv(index=False).encode()
    with server() as (address, _), sync_playwright() as playwright:
        page = chromium(playwright)
        page.goto(address)
        file = {"name": "wide.csv", "mimeType": "text/csv", "buffer": wide}
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_text("600 columns").wait_for()
        page.get_by_role("link", name="Search").click()
        page.get_by_role("button", name="Search them all anyway").click()
        row = measure("30 students, and a heavy search", 30, address)
        page.get_by_role("button", name="Stop").first.wait_for(state="attached")  # it still runs
        return row


def main() -> None:
    with server(SHORT_IDLE) as (address, process):
        rows = [measure("6 students", 6, address)]
        memory = [megabytes(process)]
        rows.append(measure("100 students", 100, address))
        memory.append(megabytes(process))
        time.sleep(IDLE_SECONDS + 10)
        memory.append(megabytes(process))
    rows.append(beside_a_heavy_search())
    print_table(
        ["Class", "Median click, s", "95th percentile", "Within 1 s", "Errors or mix-ups"], rows
    )
    print_table(
        ["", "After 6 students", "After 100 more", "Once they are idle"], [["Server MB", *memory]]
    )


if __name__ == "__main__":
    main()
