"""Times live scoring, and the path from a snapshot in a real language server to the alert in a real browser.

    python benchmarks/alerts_speed.py [--students 300] [--quick]

The other students are simulated: each has ten minutes of history and uploads a snapshot every 5 seconds.
"""

import argparse
import itertools
import multiprocessing
import os
import random
import shutil
import sys
import tempfile
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1]))

from tests.classroom.setting import Lab, bearer
from tests.editor.client import Client
from tests.struggle.typist import Typist, program
from unstuck.classroom.database import Database
from unstuck.classroom.feed import read_snapshots
from unstuck.classroom.intake import Upload, store
from unstuck.classroom.roster import student_for
from unstuck.classroom.serving import running
from unstuck.classroom.staff import staff_link
from unstuck.history import codec
from unstuck.history.membership import own_memberships
from unstuck.history.store import Store
from unstuck.struggle.live import Coach

BODY = [f"int n{number} = {number} * 2;" for number in range(45)]
STUCK = ['printf("%d", totl);', 'printf("%d", Total);']
BUSY = ["n1 = n2 +;", "n1 = n2 + 1;", *("n1 = n2 + 1;" + " n1++;" * 6 * count for count in range(1, 4)), ""]


def live_scoring():
    for lines, errors in ((50, 1), (500, 5), (5000, 5), (5000, 100)):
        body = [f"int n{number} = {number};" for number in range(lines)]
        body[:: lines // errors] = [f"wrong{number} = 1;" for number in range(errors)]
        typist, coach, times = Typist(), Coach(), []
        texts = [program(*body[: lines // 2], f"int extra = {number};", *body[lines // 2 :]) for number in range(3)]
        for number in range(101):
            snapshot, start = typist.writes(texts[number % 3]), time.perf_counter()
            coach.observe(snapshot)
            times.append(1000 * (time.perf_counter() - start))
        median, p95 = np.percentile(times[1:], [50, 95])
        print(f"Scoring {lines} lines, {errors} errors: {median:.2f} ms, p95 {p95:.2f} ms, first {times[0]:.0f} ms")


def serve(path, ready, stop):
    with closing(Database(path)) as db, running(db) as url:
        ready.put(url)
        stop.wait()


def next_snapshot(typist, lines, after):
    line = next(lines)
    snapshot = typist.writes(program(*BODY, line), after=after)
    if line not in STUCK:  # the program grows, below all that the compiler has been asked about
        snapshot.code += "".join(f"int v{number} = 0;\n" for number in range(len(typist.snapshots)))
    return snapshot


def classmates(lab, count):
    """One in twenty is stuck. The rest make errors and fix them."""
    seats = []
    for number in range(count):
        joined = lab.student(f"Student {number + 1}", place=f"{'ABCDEFGH'[number % 8]}{number // 8 + 1}")
        problem = f"exercise {number // 20 % 8 + 1}" if number % 20 == 0 else f"exercise {number % 8 + 1}"
        typist = Typist(joined.student.id, time.time() - 600, problem=problem)
        lines = itertools.cycle(BUSY if number % 20 else STUCK)
        for _ in range(30):
            next_snapshot(typist, lines, 20)
        store(lab.db, [Upload(joined.student, typist.snapshots)])
        seats.append((joined, typist, lines))
    return seats


def upload(url, lab, seats, stop, sent):
    with httpx.Client(base_url=f"{url}/classes/{lab.id}", trust_env=False) as client:
        start = time.monotonic()
        for number, (joined, typist, lines) in enumerate(itertools.cycle(seats)):
            if stop.wait(max(start + number * 5 / len(seats) - time.monotonic(), 0)):
                return
            snapshot = replace(next_snapshot(typist, lines, 5), time=time.time())
            body = {"sent_at": time.time(), "snapshots": [codec.encode(snapshot)], "idle": 0}
            client.post("/me/sync", json=body, headers=bearer(joined.token)).raise_for_status()
            sent.append(time.monotonic())


def probe(lab, page, folder, rounds):
    """The edit that is the second to be undone raises the alert, and the fix clears it. Earlier minutes are seeded."""
    raised, cleared = [], []
    with Client() as editor:
        uri = editor.open(folder / "sum.c", program(*BODY))
        editor.errors(uri)
        editor.execute("unstuck.class.join", link=lab.link, name="Probe", folder=folder.as_uri(), agreed=True)
        student = student_for(lab.db, lab.id, own_memberships(Store())[0].token)
        card = f'[data-id="{student.id}"]'

        def latest():
            return [one for one in read_snapshots(lab.db, lab.id, since=time.time() - 10) if one.student == student.id][
                -1
            ]

        page.wait_for_timeout(2000)
        for number in range(rounds):
            first, second = (program(*BODY, f"n1 = {name}{number};") for name in ("totl", "Total"))
            seeded = Typist(student.id, problem=latest().problem, file=latest().file)
            for text, after in ((program(*BODY, *[f"n1 = {number};"] * 9), 200), (first, 0), (second, 65), (first, 65)):
                seeded.writes(text, after=after).time = time.time()
            store(lab.db, [Upload(student, seeded.snapshots)])
            for text, shown, delays in ((second, True, raised), (program(*BODY), False, cleared)):
                page.wait_for_timeout(random.uniform(0, 500))  # out of step with the page's polling
                editor.change(uri, text)
                page.wait_for_function("([card, shown]) => !!document.querySelector(card) === shown", arg=[card, shown])
                seen, snapshot = time.time(), latest()
                assert snapshot.code == text
                delays.append(seen - snapshot.time)
    return raised, cleared


def editor_to_page(students, rounds):
    context = multiprocessing.get_context("spawn")
    ready, halt, stop, sent = context.Queue(), context.Event(), threading.Event(), []
    with tempfile.TemporaryDirectory() as home, closing(Database(Path(home, "class.db"))) as db:
        os.environ["UNSTUCK_HOME"] = home
        lab = Lab(db)
        seats = classmates(lab, students)
        server = context.Process(target=serve, args=(Path(home, "class.db"), ready, halt))
        server.start()
        url = ready.get(timeout=60)
        load = [threading.Thread(target=upload, args=(url, lab, seats[part::10], stop, sent)) for part in range(10)]
        try:
            with sync_playwright() as driver:
                page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
                start = time.perf_counter()
                page.goto(staff_link(db, lab.id, lab.ta) + "?next=alerts")
                for thread in load:
                    thread.start()
                page.locator(".card").first.wait_for(timeout=120_000)
                print(f"Cold start on {30 * students:,} snapshots: {time.perf_counter() - start:.1f} s")
                raised, cleared = probe(lab, page, Path(home, "cs1"), rounds)
                print(f"{students} students, {len(sent) / (sent[-1] - sent[0]):.0f} uploads a second")
                print(page.inner_text("#summary"))
                for title, delays in (("Snapshot to alert", raised), ("Snapshot to cleared", cleared)):
                    print(f"{title}: median {np.median(delays):.2f} s, worst of {len(delays)} {max(delays):.2f} s")
        finally:
            stop.set()
            for thread in filter(threading.Thread.is_alive, load):
                thread.join()
            halt.set()
            server.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--quick", action="store_true")
    arguments = parser.parse_args()
    live_scoring()
    students, rounds = (min(arguments.students, 40), 2) if arguments.quick else (arguments.students, 10)
    editor_to_page(students, rounds)


if __name__ == "__main__":
    main()
