"""The `db` fixture: each test that takes it runs on SQLite and on a real PostgreSQL."""

import atexit
import functools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from unstuck.classroom.database import Database
from unstuck.classroom.tables import classes, site


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@functools.cache
def start_postgresql(durable=False):
    """A server of our own on loopback, stopped at exit. Gives its URL, or None if PostgreSQL is not installed."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        return None
    programs, folder, port = Path(initdb).resolve().parent, Path(tempfile.mkdtemp(prefix="unstuck-pg-")), free_port()
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # it refuses to run as root
    if user:
        shutil.chown(folder, user)

    def run(program, *arguments):
        subprocess.run([programs / program, *arguments], user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

    run("initdb", "-D", "data", "-U", "unstuck", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
    options = f"-p {port} -h 127.0.0.1 -k {folder}" + ("" if durable else " -F")
    # The janitor waits for its input to close, which happens however this process ends, even by a kill.
    script = 'read line; "$0" -D "$1/data" -m immediate stop >/dev/null; rm -rf "$1"'
    command = ["sh", "-c", script, programs / "pg_ctl", folder]
    janitor = subprocess.Popen(command, stdin=subprocess.PIPE, user=user, cwd="/", start_new_session=True)
    atexit.register(janitor.communicate)
    run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "-w", "start")
    return f"postgresql://unstuck@127.0.0.1:{port}/postgres"


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    location = tmp_path / "server" / "class.db" if request.param == "sqlite" else start_postgresql()
    if location is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    database = Database(location)
    yield database
    with database.write() as connection:
        connection.execute(classes.delete())
        connection.execute(site.delete())
    database.close()
