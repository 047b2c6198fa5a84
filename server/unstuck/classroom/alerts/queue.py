"""The queue that staff see: one item for each student who needs help, and one for an error that many share."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from unstuck.classroom.alerts.lab import Desk, Lab
from unstuck.classroom.alerts.marks import ROOM_PREFIX, Mark
from unstuck.classroom.roster import Member
from unstuck.explain.kinds import title_of
from unstuck.struggle.alerts import duration, is_obstacle
from unstuck.struggle.episodes import Episode

# The roster calls a student away after two idle minutes, but many who are stuck read their notes for that long.
_AWAY_SECONDS = 300.0
_ROOM_STUDENTS = 4
_ROOM_SHARE = 0.1  # of those on the problem
_ROOM_SECONDS = 60.0


@dataclass(frozen=True)
class Error:
    title: str
    message: str
    explanation: str
    line: int | None  # from 1


@dataclass(frozen=True)
class Seat:
    id: str
    name: str
    place: str
    seconds: float


@dataclass
class Item:
    id: str
    cause: Literal["hand", "error", "runs", "trial", "room"]
    name: str
    since: float
    seconds: float
    need: float
    reasons: list[str]
    place: str = ""
    problem: str = ""
    file: str = ""
    error: Error | None = None
    remaining: float | None = None
    hand: bool = False
    note: str = ""
    idle: float = 0.0
    snapshot: str = ""  # the latest one's id, so that a page knows when to fetch the code again
    students: list[Seat] = field(default_factory=list)
    claimed_by: str | None = None
    claimer: str | None = None
    snoozed: float = 0.0


def build_queue(lab: Lab, marks: Mapping[str, Mark], now: float) -> list[Item]:
    """Raised hands first, in the order in which they went up; then by need."""
    items: dict[str, Item] = {}
    for member in lab.members:
        mark = marks.get(member.id, Mark())
        if item := _student_item(member, lab.desks.get(member.id), mark, now):
            items[member.id] = _marked(item, mark, now)
    for room in _room_items(lab, now):
        mark = marks.get(room.id, Mark())
        if mark.is_resolved(room.since, now):
            continue
        items[room.id] = _marked(room, mark, now)
        for seat in room.students if not room.snoozed else ():
            own = items.get(seat.id)
            if own and own.cause == "error" and not (own.hand or own.claimer):
                del items[seat.id]
    return sorted(
        items.values(),
        key=lambda item: (marks[item.id].hand_at if item.hand else now, not item.hand, -item.need, item.id),
    )


def is_present(member: Member, now: float) -> bool:
    return member.state in ("active", "away") and now - member.active_at < _AWAY_SECONDS


def first_obstacle(desk: Desk | None) -> Episode | None:
    """The error to help with. One that half a typed line has just hidden is still it."""
    if desk is None or desk.watch.current is None or desk.watch.current.latest.reason == "close":
        return None
    if desk.alert and desk.alert.episode:
        return desk.alert.episode
    errors = (one for one in desk.watch.current.tracker.open if is_obstacle(one) or (one.hidden and not one.warning))
    return next(errors, None)


def _student_item(member: Member, desk: Desk | None, mark: Mark, now: float) -> Item | None:
    alert = desk.alert if desk else None
    since = (alert and alert.since) or 0.0
    talking = member.state == "away" and mark.is_claimed(since, now)  # nobody types while they are being helped
    if mark.is_resolved(since, now) or not (talking or is_present(member, now)):
        alert = None
    hand_at = mark.hand_at or 0.0
    here = member.state in ("active", "away", "paused") or (member.state == "gone" and now - hand_at < _AWAY_SECONDS)
    hand = here and mark.hand_is_up(now)
    if alert:
        item = Item(member.id, alert.cause, member.name, since, alert.seconds, alert.need, [*alert.reasons])
        item.remaining = alert.remaining
    elif hand:
        item = Item(member.id, "hand", member.name, hand_at, now - hand_at, 0.0, [])
    else:
        return None
    if hand:
        item.hand, item.note, item.since = True, mark.hand_note or "", min(item.since, hand_at)
        item.reasons.insert(0, f"hand up for {duration(now - hand_at)}")
    item.place, item.idle = member.place, now - member.active_at if member.state == "away" else 0.0
    if desk and (work := alert.work if alert else desk.watch.current):
        item.problem, item.file, item.snapshot = work.latest.problem, work.latest.file, work.latest.id
        item.error = _error(episode) if (episode := first_obstacle(desk)) else None
    return item


def _room_items(lab: Lab, now: float) -> list[Item]:
    working: Counter[str] = Counter()
    groups: dict[tuple[str, str], list[tuple[Seat, Episode]]] = defaultdict(list)
    for member in lab.members:
        desk = lab.desks.get(member.id)
        if desk is None or desk.watch.current is None or not is_present(member, now):
            continue
        work = desk.alert.work if desk.alert else desk.watch.current
        working[work.latest.problem] += 1
        episode = first_obstacle(desk)
        if (
            episode
            and not episode.warning
            and (seconds := work.clock + desk.idle - episode.stuck_from) >= _ROOM_SECONDS
        ):
            seat = Seat(member.id, member.name, member.place, seconds)
            groups[work.latest.problem, episode.kind].append((seat, episode))
    rooms = []
    for (problem, kind), group in groups.items():
        room_id = ROOM_PREFIX + hashlib.sha256(ascii((problem, kind)).encode()).hexdigest()[:24]
        enough = max(_ROOM_STUDENTS, _ROOM_SHARE * working[problem])
        # It takes more students to put the item up than to keep it there, or it would come and go with each fix.
        if len(group) < enough * (0.6 if room_id in lab.rooms else 1):
            continue
        seats = sorted((seat for seat, _ in group), key=lambda seat: -seat.seconds)
        commonest = Counter(episode.message.text for _, episode in group).most_common(1)[0][0]
        example = next(episode for _, episode in group if episode.message.text == commonest)
        reason = f"{len(seats)} of the {working[problem]} students on this problem have this error"
        need = 2 * sum(seat.seconds for seat in seats)
        room = Item(room_id, "room", "Explain this to the room", 0.0, seats[0].seconds, need, [reason], problem=problem)
        room.error, room.students = _error(example, with_line=False), seats
        rooms.append(room)
    lab.rooms = {room.id for room in rooms}
    return rooms


def _marked(item: Item, mark: Mark, now: float) -> Item:
    if mark.is_claimed(item.since, now):
        item.claimed_by, item.claimer = mark.claimed_by, mark.claimer
    item.snoozed = mark.snoozed_for(now)
    return item


def _error(episode: Episode, with_line: bool = True) -> Error:
    line = episode.line + 1 if with_line and episode.line is not None else None
    return Error(title_of(episode.kind), episode.message.text[:1000], episode.message.explanation[:1000], line)
