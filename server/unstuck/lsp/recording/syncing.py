"""The thread that talks to class servers, and tells the editor how things stand."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from unstuck.history.membership import Membership, covering, own_memberships
from unstuck.history.status import Status, read_status
from unstuck.history.store import Store, StoreError
from unstuck.history.uploader import Uploader
from unstuck.lsp.recording.editor import Editor

SYNC_SECONDS = 5.0
LAST_UPLOAD_SECONDS = 1.0
_CAPS = {
    "fix": "{} allows explanations and fixes again.",
    "hint": "{} has limited help to explanations for now.",
    "off": "{} has turned explanations and fixes off for now.",
}


class Syncing:
    """Its public attributes are replaced whole, never changed in place, so any thread may read them."""

    def __init__(self, store: Store, editor: Editor, help_changed: Callable[[], object]) -> None:
        self._store, self._editor, self._help_changed = store, editor, help_changed
        self._thread = threading.Thread(target=self._run, name="uploads", daemon=True)
        self._wake, self._refreshing = threading.Event(), threading.Lock()
        self._stopping = False
        self._published: dict[str, object] | None = None
        self._caps: dict[tuple[str, str], str] = {}
        self.classes: Sequence[Membership] = ()
        self.open_files: Sequence[tuple[Path, float]] = ()  # each with when it was last worked on
        self.problem: str | None = None  # why snapshots cannot be stored

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        self._wake.set()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self._thread.join(LAST_UPLOAD_SECONDS)

    def refresh(self) -> dict[str, object]:
        """Read the store, which another window or a terminal may have changed, and announce what is new."""
        with self._refreshing:
            status = read_status(self._store)
            self._note_classes(status.classes)
            return self._publish(_as_json(status, self.problem))

    def _run(self) -> None:
        uploader = Uploader(self._store, self._idle_in)
        with suppress(StoreError), self._refreshing:
            self._note_classes(own_memberships(self._store))
        while True:
            last_round = self._stopping
            self._wake.clear()
            try:
                uploader.sync()
                if not self._stopping:
                    self.refresh()
            except StoreError as error:
                with self._refreshing:
                    self._publish({"paused": False, "snapshots": 0, "classes": []} | _trouble(str(error)))
            except Exception:
                logging.getLogger(__name__).exception("Uploading failed.")
            if last_round:
                uploader.close()
                return
            if not self._stopping:
                self._wake.wait(SYNC_SECONDS)

    def _idle_in(self, membership: Membership) -> float | None:
        owners = ((covering(self.classes, path.resolve()), moment) for path, moment in self.open_files)
        moments = [moment for owner, moment in owners if owner and owner.id == membership.id]
        return max(time.monotonic() - max(moments), 0.0) if moments else None

    def _note_classes(self, classes: list[Membership]) -> None:
        before = {membership.id: membership for membership in self.classes}
        self.classes = classes
        for membership in classes:
            if membership.state == "refused" and (old := before.get(membership.id)) and old.state == "joined":
                self._editor.warn(f"Nothing is being sent to {membership.class_name}. {membership.trouble}")
        caps = {(own.class_name, own.folder): str(own.cap) for own in classes if own.cap != "fix"}
        if caps != self._caps:
            lifted = {(own.class_name, own.folder): "fix" for own in classes if own.current}
            changes = {(key[0], cap) for key, cap in (lifted | caps).items() if cap != self._caps.get(key, "fix")}
            for name, cap in sorted(changes):
                self._editor.say(_CAPS[cap].format(name))
            self._caps = caps
            self._help_changed()

    def _publish(self, status: dict[str, object]) -> dict[str, object]:
        if status != self._published:
            self._published = status
            self._editor.notify("unstuck/recording", status)
        return status


def _trouble(problem: str) -> dict[str, object]:
    return {"problem": problem, "summary": problem}


def _as_json(status: Status, problem: str | None) -> dict[str, object]:
    classes = [
        {
            "name": membership.class_name,
            "folder": membership.folder,
            "student": membership.student_name,
            "state": membership.state if membership.current else "left",
            "waiting": status.waiting(membership),
            "online": not membership.trouble,
            "research": bool(membership.research),
            "help": membership.cap,
            "dashboard": f"{membership.server}/classes/{membership.class_id}/dashboard",
        }
        for membership in status.classes
    ]
    totals = {"paused": status.totals.paused, "snapshots": status.totals.snapshots}
    return {**totals, "problem": problem, "summary": status.summary, "classes": classes}
