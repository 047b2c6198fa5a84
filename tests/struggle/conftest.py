from tests.classroom.databases import db
from tests.classroom.setting import lab

__all__ = ["db", "lab"]
