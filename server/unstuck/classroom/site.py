"""Where this server is: its folder on disk, and the address that every command puts in links."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import select

from unstuck.classroom import tables
from unstuck.classroom.database import Database
from unstuck.home import data_folder

DEFAULT_PORT = 8737


@dataclass(frozen=True)
class Site:
    url: str = f"http://127.0.0.1:{DEFAULT_PORT}"
    pin: str = ""


def server_folder() -> Path:
    folder = data_folder() / "class-server"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def read_site(db: Database) -> Site:
    with db.read() as connection:
        row = connection.execute(select(tables.site)).first()
    return Site(row.url, row.pin) if row else Site()


def save_site(db: Database, site: Site) -> None:
    values = {"url": site.url, "pin": site.pin}
    with db.write() as connection:
        insert = db.insert(tables.site).values(id=1, **values)
        connection.execute(insert.on_conflict_do_update(index_elements=["id"], set_=values))
