"""Kills the class server, and real language servers, under load. Every stored snapshot must arrive exactly once.

python benchmarks/class_kills.py [--kills 20] [--postgresql] [--quick]
"""

import argparse
import asyncio
import json
import os
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

from class_rig import ServerProcess, Typist, Wire, audit, database_location, simulate_student

from tests.editor.client import Client
from unstuck.classroom.classes import create_class, join_link
from unstuck.classroom.database import Database
from unstuck.classroom.roster import enrol
from unstuck.history import account, joining, journal
from unstuck.history.store import Store

MACHINES, WINDOWS, SIMULATED = 2, 2, 100


class Window(threading.Thread):
    """A language server that is typed into without rest, and killed at a random moment, again and again."""

    def __init__(self, home: Path, number: int, done: threading.Event) -> None:
        super().__init__()
        self.home, self.number, self.done, self.kills = home, number, done, 0

    def run(self) -> None:
        typist = Typist(self.number)
        while not self.done.is_set():
            editor = Client(env={**os.environ, "UNSTUCK_HOME": str(self.home)})
            try:
                uri = editor.open(self.home / "course" / f"{self.number}.c", "".join(typist.lines))
                end = time.monotonic() + typist.rng.uniform(3, 12)
                while time.monotonic() < end and not self.done.is_set():
                    editor.change(uri, "".join(typist.lines) + f"// {typist.snapshot()['id']}\n")
                    editor.notify("unstuck/leftView", {"uri": uri})
                    time.sleep(typist.rng.uniform(0.05, 0.4))
            finally:
                editor.process.kill()
                editor.process.wait()
            self.kills += 1


async def load(server: ServerProcess, class_id: str, tokens: list[str], done: threading.Event, made: list[str]) -> None:
    wires = [Wire(server.port, class_id, token) for token in tokens]
    students = (simulate_student(wire, n, 1.0, lambda _: not done.is_set(), made, []) for n, wire in enumerate(wires))
    await asyncio.gather(*students)


def ordeal(db: Database, location: str, folder: Path, kills: int) -> dict[str, int]:
    class_id, done, made, rng = create_class(db, "Simulated"), threading.Event(), [], random.Random(0)
    tokens = [enrol(db, class_id, f"Simulated {number}").token for number in range(SIMULATED)]
    server, stores, threads = ServerProcess(location), [], []
    try:
        for machine in range(MACHINES):
            course = folder / f"machine{machine}" / "course"
            course.mkdir(parents=True)
            stores.append(store := Store(course.parent / "history.db"))
            joining.join(store, joining.read_invitation(store, str(join_link(db, class_id)), course), "Real", "", False)
            threads += [Window(course.parent, WINDOWS * machine + number, done) for number in range(WINDOWS)]
        windows = list(threads)
        threads.append(threading.Thread(target=asyncio.run, args=(load(server, class_id, tokens, done, made),)))
        for thread in threads:
            thread.start()
        for _ in range(kills):
            time.sleep(rng.uniform(1, 3))
            server.kill()
            server.start()
        done.set()
        for thread in threads:
            thread.join()
        for store in stores:
            account.send_now(store)  # as the next editor to start would
    finally:
        done.set()
        server.kill()
    real = [snapshot.id for store in stores for snapshot in journal.everything(store)]
    figures = {"server_kills": kills, "editor_kills": sum(window.kills for window in windows)}
    return {**figures, "from_editors": len(real), **audit(db, class_id, made + real)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--quick", action="store_true", help="3 kills")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["UNSTUCK_HOME"] = folder
        db = Database(location := database_location(Path(folder), args.postgresql))
        figures = ordeal(db, location, Path(folder), 3 if args.quick else args.kills)
        db.close()
    print(json.dumps({"database": "postgresql" if args.postgresql else "sqlite", **figures}))
    sys.exit(bool(figures["lost"] or figures["doubled"] or figures["unexpected"] or not figures["from_editors"]))


if __name__ == "__main__":
    main()
