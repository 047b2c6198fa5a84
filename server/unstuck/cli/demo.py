"""`unstuck class demo`: a simulated lab on a class server of its own."""

import signal
import tempfile
import threading
import time
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer


def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Open a simulated live lab, with alerts and both views. Nothing is kept."""
    from unstuck.classroom.dashboard.demo import DemoLab
    from unstuck.classroom.database import Database
    from unstuck.classroom.serving import running
    from unstuck.classroom.staff import staff_link

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the folder goes however we are stopped
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="unstuck-demo-", ignore_cleanup_errors=True) as folder,
        closing(Database(Path(folder) / "demo.db")) as db,
    ):
        lab = DemoLab(db)
        with running(db, port):
            link = staff_link(db, lab.class_id, lab.token)
            typer.echo("A simulated lab is running. Its students and their code are made up. Press Ctrl+C to stop it.")
            typer.echo(f"  Maps:           {link}?next=dashboard\n  Who needs help: {link}?next=alerts")
            if browser:  # a browser in the terminal would not return
                threading.Thread(target=webbrowser.open, args=(f"{link}?next=dashboard",), daemon=True).start()
            while True:
                time.sleep(1)
                lab.advance(time.time())
