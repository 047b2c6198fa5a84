from tests.classroom.databases import db
from tests.classroom.setting import lab, site

__all__ = ["db", "lab", "site"]
