"""A made-up lab for `unstuck class demo`. The programs are model-written, and every event is drawn by chance."""

import random
import re
from collections.abc import Iterator
from string import Template

from unstuck.classroom.dashboard.solutions import ODD_ONE_OUT, SOLUTIONS, STARTER
from unstuck.history.snapshot import Message, Outcome, Repair, Snapshot
from unstuck.source.text import minimal_edits

PROBLEM = "marks"
OPENS_AT = 18 * 60  # seconds into the lab at which the demo begins

_NAMES = [("mark", "sum", "count", "highest"), ("m", "total", "n", "max"), ("value", "sum", "n", "best")]
# What holds up the first few students when the demo begins, so that there is an alert of each kind to look at.
_FATES = ["undeclared", "crash", "semicolon", "semicolon", "semicolon", "semicolon"]


class _Typist:
    def __init__(self, number: int, chance: random.Random) -> None:
        self.number, self.chance = number, chance
        self.clock = chance.uniform(0, 120)
        self.pace = chance.uniform(20, 60)
        self.last: Snapshot | None = None
        self.count = 0

    def snapshot(self, lines: list[str], error: Message | None = None, run: Outcome | None = None) -> Snapshot:
        pause = min(4 + self.chance.expovariate(1 / self.pace), 100) if self.last else 0
        self.clock += pause
        self.count += 1
        self.last = Snapshot(
            id=f"simulated-{self.number}-{self.count}",
            student="",
            problem=PROBLEM,
            file=f"{PROBLEM}.c",
            code="\n".join(lines) + "\n",
            reason="ran" if run else "pause" if self.last else "open",
            time=self.clock,
            active=pause,
            parent=self.last.id if self.last else None,
            language="c",
            compiled=None if run else error is None,
            errors=(error,) if error else (),
            run=run,
            run_detail="segmentation fault" if run == "error" else "",
        )
        return self.last

    def struggle(self, lines: list[str], at: int, slip: str, until: float) -> Iterator[Snapshot]:
        """Make a slip, and fiddle with the code until it is found."""
        wrong, error = _slip(lines, at, slip)
        tries = 0
        while tries < 2 or self.clock < until:
            fiddled = [*wrong[:-2], *["    // why?"] * (tries % 2), *wrong[-2:]]
            snapshot = self.snapshot(fiddled, error)
            if error:
                mended = "\n".join([*fiddled[:at], lines[at], *fiddled[at + 1 :], ""])
                title = "Insert `;`" if slip == "semicolon" else "Use the name that was declared"
                snapshot.repair = Repair(title, tuple(minimal_edits(snapshot.code or "", mended)))
            yield snapshot
            if slip == "crash":
                yield self.snapshot(fiddled, run="error")
            tries += 1


def simulate(number: int) -> list[Snapshot]:
    """One student's whole lab. Times are seconds from its start."""
    return list(_work(number, random.Random(number)))


def _work(number: int, chance: random.Random) -> Iterator[Snapshot]:
    typist = _Typist(number, chance)
    fate = _FATES[number] if number < len(_FATES) else None
    if fate:
        typist.clock, typist.pace = chance.uniform(120, 300), 16
    solution = ODD_ONE_OUT if number == len(_FATES) else chance.choices(SOLUTIONS, (5, 2, 3))[0]
    names = dict(zip(_NAMES[0], chance.choice(_NAMES), strict=True))
    plan = [(int(line[:2]), line[3:]) for line in Template(solution).substitute(names).splitlines()]
    yield typist.snapshot(STARTER.splitlines())
    steps = max(step for step, _ in plan)
    for step in range(1, steps + 1):
        lines = [text for due, text in plan if due <= step]
        at = [due for due, _ in plan if due <= step].index(step)
        for share in [chance.uniform(0.3, 0.55), chance.uniform(0.7, 0.9)][: chance.randint(1, 2)]:
            if lines[at].endswith(";") and [due for due, _ in plan].count(step) == 1:
                error = Message("expected ';' at the end of the line", at, kind="missing-semicolon")
                cut = len(lines[at]) - int(len(lines[at].strip()) * (1 - share)) - 1
                yield typist.snapshot([*lines[:at], lines[at][:cut], *lines[at + 1 :]], error)
        possible = _possible_slips(lines, at)
        if fate in possible:
            yield from typist.struggle(lines, at, fate, OPENS_AT + chance.uniform(240, 900))
            fate = None
        elif possible and not fate and chance.random() < 0.25:
            yield from typist.struggle(lines, at, chance.choice(possible), typist.clock + chance.expovariate(1 / 50))
        yield typist.snapshot(lines)
        if step == steps or (step > 3 and chance.random() < 0.35):
            yield typist.snapshot(lines, run="success")


def _possible_slips(lines: list[str], at: int) -> list[str]:
    line = lines[at].strip()
    slips = ["semicolon"] if line.endswith(";") and not line.startswith(("int ", "struct ")) else []
    if re.match(r"\w+( \+=|\+\+)", line):
        slips.append("undeclared")
    if line.startswith(("if", "printf")) and any("scanf" in other for other in lines):
        slips.append("crash")
    return slips


def _slip(lines: list[str], at: int, slip: str) -> tuple[list[str], Message | None]:
    if slip == "crash":
        return [line.replace(", &", ", ") for line in lines], None
    if slip == "semicolon":
        wrong = lines[at].removesuffix(";")
        following = re.findall(r"\w+|\S", "\n".join(lines[at + 1 :]))[0]
        text = f"expected ';' before '{following}'{'' if following.isidentifier() else ' token'}"
        error = Message(text, at, len(wrong), "missing-semicolon", explanation="This statement needs a `;` at its end.")
    else:
        name = re.findall(r"\w+", lines[at])[0]
        wrong = lines[at].replace(name, typo := name.capitalize(), 1)
        text = f"'{typo}' undeclared (first use in this function)"
        explanation = f"`{typo}` has not been declared. Capital letters matter: did you mean `{name}`?"
        error = Message(text, at, wrong.index(typo), "undeclared-name", explanation=explanation)
    return [*lines[:at], wrong, *lines[at + 1 :]], error
