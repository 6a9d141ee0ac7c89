"""Thirty students on one server. Each loads a sample, searches, and clicks evidence every 3 to 7 s.

In the second round, one more user searches a wide table all the while.
"""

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

STUDENTS, CLICKS = 30, 10
SAMPLES = ["asia", "alarm", "nhanes", "penguins", "anes96", "commute"]


async def attend(address: str, seat: int, everyone: asyncio.Barrier) -> tuple[list[float], int]:
    """The seconds from each click to its new beliefs, and the number of errors and wrong answers."""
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
                "clicks", [[click, nodes[place]["name"], nodes[place]["states"][state]]]
            )
            await student.until(lambda click=click: student.view["clicks"] == click)
            times.append(time.perf_counter() - start)
            wrong += student.view["evidence"] != [
                state if i == place else -1 for i in range(len(nodes))
            ]
            await asyncio.sleep(0.03)  # a frame or two
            await student.send("painted", click)
            await asyncio.sleep(rng.uniform(3, 7))
        return times, wrong + len(student.faults)


async def lesson(address: str, n_students: int) -> list[tuple[list[float], int]]:
    everyone = asyncio.Barrier(n_students)
    return await asyncio.gather(*(attend(address, seat, everyone) for seat in range(n_students)))


def measure(name: str, address: str, process: psutil.Process) -> list[object]:
    with ThreadPoolExecutor(1) as thread:  # Playwright has this thread's event loop
        results = thread.submit(asyncio.run, lesson(address, STUDENTS)).result()
    times = np.concatenate([seconds for seconds, _ in results])
    figures = (
        f"{np.median(times):.2f}",
        f"{np.quantile(times, 0.95):.2f}",
        f"{(times <= 1).mean():.0%}",
    )
    return [
        name,
        *figures,
        sum(faults for _, faults in results),
        process.memory_info().rss // 2**20,
    ]


def main() -> None:
    wide = bl.sample(bl.random_network(600, 1500), 5000).to_csv(index=False).encode()
    with server() as (address, process), sync_playwright() as playwright:
        rows = [measure("30 students", address, process)]
        page = chromium(playwright)
        page.goto(address)
        page.locator("input[type=file]").set_input_files(
            {"name": "wide.csv", "mimeType": "text/csv", "buffer": wide}
        )
        page.get_by_text("600 columns").wait_for()
        page.get_by_role("link", name="Search").click()
        page.get_by_role("button", name="Search them all anyway").click()
        rows.append(measure("30 more, and a heavy search", address, process))
        page.get_by_role("button", name="Stop").first.wait_for(
            state="attached"
        )  # it ran throughout
    print_table(
        [
            "Class",
            "Median click, s",
            "95th percentile",
            "Within 1 s",
            "Errors or mix-ups",
            "Server MB",
        ],
        rows,
    )


if __name__ == "__main__":
    main()
