"""When a student needs help, and why in plain words. A slow forecast alone is never enough: half of all errors are."""

from dataclasses import dataclass, fields, replace
from typing import Literal

from unstuck.struggle.episodes import Episode
from unstuck.struggle.signals import Failures, Spell
from unstuck.struggle.watch import Watch, Work

Cause = Literal["error", "runs", "trial"]
Trouble = Episode | Failures | Spell
_FAILED_RUNS = 4
_MEDIANS = 2.0  # how many times the usual fix time of its kind an error must have lasted


@dataclass(frozen=True)
class Policy:
    """Seconds of active work."""

    flailing: float = 120.0  # on one error, with edits that go in circles
    stuck: float = 180.0  # on one error, if it is likely to last
    worth_a_walk: float = 120.0  # the time still to go that counts as likely to last
    overdue: float = 360.0  # on one error, whatever the model says
    failing: float = 120.0  # from the first of the failed runs
    trial: float = 300.0
    rest: float = 120.0  # after an alert, before the same student can have another
    faded: float = 300.0  # without another failed run or small edit, after which that alert is over

    def scaled(self, factor: float) -> "Policy":
        return replace(self, **{field.name: getattr(self, field.name) * factor for field in fields(self)})


@dataclass(frozen=True)
class Alert:
    cause: Cause
    work: Work
    episode: Episode | None
    since: float | None  # the date at which the struggle began
    seconds: float
    remaining: float | None
    reasons: tuple[str, ...]

    @property
    def need(self) -> float:
        """Time lost so far, and time that help could still save. The second is a guess, so it cannot outweigh."""
        return self.seconds + min(self.seconds if self.remaining is None else self.remaining, self.seconds)


@dataclass(slots=True)
class _Raised:
    work: Work
    cause: Trouble
    since: float | None
    started: float  # on the file's clock


class Alarm:
    """One student's alert. Once raised it stays, whatever later scores say, until what raised it is over."""

    def __init__(self, watch: Watch, policy: Policy) -> None:
        self.watch, self.policy = watch, policy
        self._raised: _Raised | None = None
        self._rest_until: dict[Work, float] = {}

    def check(self, idle: float = 0.0) -> Alert | None:
        """The alert after `idle` more seconds of work since the latest snapshot."""
        work = self.watch.current
        if work is None:
            return None
        now = work.clock + idle
        if raised := self._raised:
            at = now if raised.work is work else raised.work.clock
            standing = self._standing(raised.work, raised.cause, at)
            if standing is not None and not self._has_left(raised.work, work, idle):
                raised.cause = standing
                return self._describe(raised, at)
            self._raised = None
            if standing is None:
                self._rest_until[raised.work] = raised.work.clock + self.policy.rest
        if now < self._rest_until.get(work, 0.0) or work.latest.reason == "close":
            return None
        if found := self._trouble(work, now):
            started = found.stuck_from if isinstance(found, Episode) else found.started
            self._raised = _Raised(work, found, found.since, started)
            return self._describe(self._raised, now)
        return None

    def _has_left(self, place: Work, work: Work, idle: float) -> bool:
        """A look at another file is part of the struggle. Staying there, or closing this one, is moving on."""
        if place.latest.reason == "close":
            return True
        away = (work.latest.time or 0.0) - (place.latest.time or 0.0) + idle
        return place is not work and away > self.policy.rest

    def _standing(self, work: Work, cause: Trouble, now: float) -> Trouble | None:
        if isinstance(cause, Episode):
            while cause.successor and (cause.ending or (cause.hidden and not cause.successor.ending)):
                cause = cause.successor
            return None if cause.ending else cause
        current = cause is work.signals.failures or cause is work.signals.spell
        return cause if current and now - cause.latest < self.policy.faded else None

    def _trouble(self, work: Work, now: float) -> Trouble | None:
        policy, calibration = self.policy, self.watch.calibration
        failures, spell = work.signals.failures, work.signals.spell
        for episode in work.tracker.open:
            stuck = now - episode.stuck_from
            if stuck < min(policy.flailing, policy.stuck) or not is_obstacle(episode):
                continue
            if stuck >= policy.overdue or (stuck >= policy.flailing and spell and spell.undone.total() >= 2):
                return episode
            unusual = stuck >= max(policy.stuck, _MEDIANS * calibration.median(episode.kind))
            if unusual and calibration.forecast(episode.kind, episode.score, stuck).remaining >= policy.worth_a_walk:
                return episode
        failing = failures and failures.count >= _FAILED_RUNS and now - failures.started >= policy.failing
        if failures and failing and self._standing(work, failures, now):
            return failures
        if spell and spell.trial_and_error and spell.latest - spell.started >= policy.trial:
            return self._standing(work, spell, now)
        return None

    def _describe(self, raised: _Raised, now: float) -> Alert:
        work, cause, seconds = raised.work, raised.cause, now - raised.started
        circles = _circles(work.signals.spell)
        if isinstance(cause, Episode):
            what = "errors on the same line" if raised.started < cause.started else "same error"
            tries = [f"{cause.tries} edits have not fixed it"] if cause.tries > 1 and not circles else []
            reasons = (f"{what} for {duration(seconds)}", *tries, *circles)
            remaining = self.watch.calibration.forecast(cause.kind, cause.score, seconds).remaining
            return Alert("error", work, cause, raised.since, seconds, remaining, reasons)
        slip = next((episode for episode in work.tracker.open if episode.warning and not episode.hidden), None)
        if isinstance(cause, Failures):
            runs = f"{cause.count} failed runs in a row in {duration(seconds)}"
            reasons = (f"{runs} ({cause.detail})" if cause.detail else runs, *circles)
            return Alert("runs", work, slip, raised.since, seconds, None, reasons)
        tested = [f"ran {cause.runs} versions"] if cause.runs > 1 else []
        reasons = (f"trial and error for {duration(seconds)}", *circles, *tested)
        return Alert("trial", work, slip, raised.since, seconds, None, reasons)


def is_obstacle(episode: Episode) -> bool:
    """Whether this is an error that the student sees and must fix next."""
    return not (episode.draft or episode.hidden or episode.warning or episode.message.follows)


def duration(seconds: float) -> str:
    return f"{int(seconds)} s" if seconds < 60 else f"{int(seconds // 60)} min"


def _circles(spell: Spell | None) -> list[str]:
    if spell is None:
        return []
    found = []
    if (same := max(spell.undone.values(), default=0)) >= 3:
        # Going back and going forth again both return to an earlier text.
        found.append(f"undid the same edit {(same + 1) // 2} times")
    elif spell.undone.total() >= 2:
        found.append(f"went back to earlier code {spell.undone.total()} times")
    line, edits = spell.busiest
    if edits >= 4:
        found.append(f"{edits} edits to line {line + 1}")
    return found
