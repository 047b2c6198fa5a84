"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _id() -> sa.Column[str]:
    return sa.Column("id", sa.String(32), primary_key=True)


def _owner(name: str, table: str, primary_key: bool = False) -> sa.Column[str]:
    key = sa.ForeignKey(f"{table}.id", ondelete="CASCADE")
    return sa.Column(name, sa.String(32), key, nullable=False, primary_key=primary_key, index=not primary_key)


def upgrade() -> None:
    _classes()
    _students()
    _alerts()


def _classes() -> None:
    op.create_table(
        "site",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("url", sa.Text, nullable=False),
        sa.Column("pin", sa.Text, nullable=False),
    )
    op.create_table(
        "classes",
        _id(),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("join_code", sa.Text, nullable=False),
        sa.Column("retention_days", sa.Integer, nullable=False),
        sa.Column("help_cap", sa.String(8), nullable=False),
        sa.Column("help_until", sa.Double, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("last_seq", sa.BigInteger, nullable=False),
        sa.Column("erasures", sa.Integer, nullable=False),
    )
    op.create_table(
        "staff",
        _id(),
        _owner("class_id", "classes"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("role", sa.String(16), nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("created_at", sa.Double, nullable=False),
    )
    op.create_table(
        "lessons",
        _id(),
        _owner("class_id", "classes"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("starts", sa.Double, nullable=False),
        sa.Column("ends", sa.Double, nullable=False),
    )


def _students() -> None:
    op.create_table(
        "students",
        _id(),
        _owner("class_id", "classes"),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("place", sa.Text, nullable=False),
        sa.Column("research", sa.Boolean, nullable=False),
        sa.Column("pseudonym", sa.String(32), nullable=False),
        sa.Column("key_hash", sa.String(64), nullable=False, unique=True),
        sa.Column("standing", sa.String(8), nullable=False),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Column("snapshots", sa.Integer, nullable=False),
        sa.Column("uploaded_bytes", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "devices",
        sa.Column("token_hash", sa.String(64), primary_key=True),
        _owner("student_id", "students"),
        sa.Column("revoked", sa.Boolean, nullable=False),
        sa.Column("paused", sa.Boolean, nullable=False),
        sa.Column("seen_at", sa.Double, nullable=False),
        sa.Column("active_at", sa.Double, nullable=False),
        sa.Column("last_time", sa.Double, nullable=False),
    )
    op.create_table(
        "snapshots",
        _owner("class_id", "classes", primary_key=True),
        sa.Column("seq", sa.BigInteger, primary_key=True, autoincrement=False),
        _owner("student_id", "students"),
        sa.Column("id", sa.String(64), nullable=False),
        sa.Column("problem", sa.Text, nullable=False),
        sa.Column("time", sa.Double, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_index("snapshots_once", "snapshots", ["id", "student_id"], unique=True)
    op.create_index("snapshots_by_problem", "snapshots", ["class_id", "problem", "seq", "time", "student_id"])
    op.create_index("snapshots_by_time", "snapshots", ["class_id", "time"])


def _alerts() -> None:
    op.create_table(
        "alert_marks",
        _owner("class_id", "classes", primary_key=True),
        sa.Column("subject", sa.String(40), primary_key=True),
        sa.Column("student_id", sa.String(32), sa.ForeignKey("students.id", ondelete="CASCADE"), index=True),
        sa.Column("hand_at", sa.Double),
        sa.Column("hand_note", sa.Text),
        sa.Column("claimed_by", sa.String(32), sa.ForeignKey("staff.id", ondelete="SET NULL")),
        sa.Column("claimed_at", sa.Double),
        sa.Column("snoozed_until", sa.Double),
        sa.Column("resolved_at", sa.Double),
        sa.Column("changed_at", sa.Double, nullable=False),
    )
    op.create_table(
        "fix_episodes",
        _owner("student_id", "students", primary_key=True),
        sa.Column("key", sa.String(32), primary_key=True),
        sa.Column("class_id", sa.String(32), sa.ForeignKey("classes.id", ondelete="CASCADE"), nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("ended_at", sa.Double, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
        sa.Column("steps", sa.Integer, nullable=False),
        sa.Column("censored", sa.Boolean, nullable=False),
        sa.Column("quick_fix", sa.Boolean, nullable=False),
        sa.Column("score", sa.Double),
        sa.Column("model", sa.String(64), nullable=False),
    )
    op.create_index("fix_episodes_by_time", "fix_episodes", ["class_id", "ended_at"])
    op.create_table(
        "fix_time_models",
        _owner("class_id", "classes", primary_key=True),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("settings", sa.Text, nullable=False),
        sa.Column("network", sa.LargeBinary, nullable=False),
        sa.Column("installed_at", sa.Double, nullable=False),
    )
