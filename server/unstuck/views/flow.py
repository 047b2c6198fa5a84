"""Cluster flow diagrams: the folded one that a teacher reads at a glance, and the paper's own."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from unstuck.views.arrays import Flags, Ints
from unstuck.views.labels import label
from unstuck.views.layout import Point, lay_out
from unstuck.views.stages import Stages
from unstuck.views.work import Work

MOST_PAPER_NODES = 6000
MOST_PAPER_RANKS = 1500
_CARD = (224, 58)
_BRIEF = 2  # snapshots; a visit this short that ends back where it began is a detour
_SAMPLES = 16


@dataclass(frozen=True)
class Node:
    name: str
    label: list[str]
    centre: Point
    size: Point


@dataclass(frozen=True)
class Arrow:
    tail: int
    head: int
    back: bool
    curve: list[Point]


@dataclass(frozen=True)
class Flow:
    """The page counts students, runs and moves itself, since the counts change with its filters and time slider."""

    nodes: list[Node]
    arrows: list[Arrow]
    node_of: list[int]  # for each snapshot
    visits: list[list[int]]  # for each student, the snapshots at which they entered a node

    def route(self, student: int) -> list[int]:
        return [self.node_of[n] for n in self.visits[student]]


def folded_flow(work: Work, stages: Stages, count: int) -> Flow:
    """At most `count` stages, lettered in the order that students pass through them."""
    stage_of = stages.of_snapshots(work, count)
    shares = np.array([stages.vocabulary.rows[work.text_of[stage_of == n]].mean(axis=0) for n in range(count)])
    visits = [fold(trace, stage_of) for trace in work.traces]
    order = _in_order(np.argsort(shares @ stages.vocabulary.weights, kind="stable"), _moves(visits, stage_of))
    node_of, shares = np.argsort(order)[stage_of], shares[order]
    moves = _moves(visits, node_of)
    shown = _main_moves(moves, count, len(visits))

    samples = [_samples(work, node_of == node) for node in range(count)]
    began = Counter(node_of.item(entries[0]) for entries in visits)
    average = stages.vocabulary.rows[work.text_of].mean(axis=0)
    labels = []
    for node in range(count):
        students, source = max(((moves[tail, node], tail) for tail in range(node)), default=(0, 0))
        if students > began[node]:
            before, gain = samples[source], shares[node] - shares[source]
        else:  # most arrive with the code written, so say what sets it apart, above all from its closest twin
            twin = np.argsort(np.abs(shares - shares[node]).sum(axis=1))[min(1, count - 1)]
            before, gain = [], shares[node] - ((average + 2 * shares[twin]) / 3 if count > 1 else 0)
        usual = (gain < 0) | (shares[node] >= 0.4)  # a label should hold for much of its stage
        labels.append(label(stages.vocabulary, samples[node], before, gain * usual))

    # An arrow back up is laid out as if it led down, and weights are rounded so that one more student moves nothing.
    downward = {(min(move), max(move)): moves[move].bit_length() ** 2 for move in reversed(shown)}
    rows = _rows(count, downward)
    downward = _props(rows, downward) | downward
    layout = lay_out((_CARD,) * count, tuple((*move, weight) for move, weight in sorted(downward.items())), rows)
    curves = dict(zip(sorted(downward), layout.curves, strict=True))
    arrows = [Arrow(a, b, a > b, curves[b, a][::-1] if a > b else curves[a, b]) for a, b in shown]
    nodes = [Node(_letters(n), labels[n], layout.centres[n], _CARD) for n in range(count)]
    return Flow(nodes, arrows, node_of.tolist(), visits)


def fold(trace: Ints, node_of: Ints) -> list[int]:
    """The snapshots at which a student enters a node, leaving out stays and brief detours."""
    nodes = node_of[trace].tolist()
    entries: list[int] = []
    for at, node in enumerate(nodes):
        if entries and nodes[entries[-1]] == node:
            continue
        if len(entries) > 1 and nodes[entries[-2]] == node and at - entries[-1] <= _BRIEF:
            entries.pop()
        else:
            entries.append(at)
    return [int(trace[at]) for at in entries]


def _moves(visits: list[list[int]], node_of: Ints) -> Counter[tuple[int, int]]:
    """How many students made each move."""
    return Counter(move for entries in visits for move in sorted(set(pairwise(node_of[entries].tolist()))))


def _in_order(by_size: Ints, moves: Counter[tuple[int, int]]) -> list[int]:
    """Starting from the least code, shift each stage to where the fewest students would be seen going back."""
    order: list[int] = by_size.tolist()
    for stage in order * 2:
        was = order.index(stage)
        order.remove(stage)
        backward = list(accumulate((moves[stage, other] - moves[other, stage] for other in order), initial=0))
        order.insert(min(enumerate(backward), key=lambda at: (at[1], abs(at[0] - was)))[0], stage)
    return order


def _main_moves(moves: Counter[tuple[int, int]], nodes: int, students: int) -> list[tuple[int, int]]:
    """The main way into and out of every node, and as many other common moves as stay readable."""
    ranked = sorted(moves, key=lambda move: (-moves[move], move))
    forward = [(tail, head) for tail, head in reversed(ranked) if tail < head]
    ways_in, ways_out = ({move[end]: move for move in forward}.values() for end in (1, 0))
    kept = {move for move in (*ways_in, *ways_out) if moves[move] > students / 80}
    for move in ranked:
        if len(kept) < 1.6 * nodes and moves[move] >= students / (14 if move[0] < move[1] else 6):
            kept.add(move)
    return [move for move in ranked if move in kept]


def _rows(count: int, downward: Collection[tuple[int, int]]) -> tuple[int, ...]:
    """Each node below those that lead to it, and few enough side by side that the labels can be read."""
    rows: list[int] = []
    for node in range(count):
        row = max((rows[tail] + 1 for tail, head in downward if head == node), default=0)
        while rows.count(row) >= max(2, round(count**0.5 * 0.72)):
            row += 1
        rows.append(row)
    return tuple(rows)


def _props(rows: Sequence[int], downward: Collection[tuple[int, int]]) -> dict[tuple[int, int], int]:
    """Unseen arrows that stack the nodes which nothing leads to, where dot would set them side by side."""
    props: dict[tuple[int, int], int] = {}
    for node, row in enumerate(rows):
        if row and all(head != node for _, head in downward):
            below = Counter(tail for tail, _ in (*downward, *props))
            props[min((n for n in range(len(rows)) if rows[n] == row - 1), key=below.__getitem__), node] = 9
    return props


def _samples(work: Work, members: Flags) -> list[str]:
    """What several students had when they were last in a stage, by which time the new lines are whole."""
    last = work.last_of_each(members)
    return [work.texts[work.text_of[n]] for n in last[:: -(-len(last) // _SAMPLES)]]


def _letters(n: int) -> str:
    return (_letters(n // 26 - 1) if n >= 26 else "") + chr(ord("A") + n % 26)


def paper_flow(traces: Sequence[Ints], clusters: Ints) -> Flow | None:
    """A node for each cluster and occurrence: 1 2 1 1 becomes 1₁ 2₁ 1₂ 1₃. None if that is too much to draw."""
    numbers: dict[tuple[int, int], int] = {}
    node_of = np.zeros_like(clusters)
    for trace in traces:
        seen: Counter[int] = Counter()
        for n, cluster in zip(trace.tolist(), clusters[trace].tolist(), strict=True):
            seen[cluster] += 1
            node_of[n] = numbers.setdefault((cluster, seen[cluster]), len(numbers))
    if len(numbers) > MOST_PAPER_NODES or max(map(len, traces)) > MOST_PAPER_RANKS:
        return None
    moves = Counter(move for trace in traces for move in pairwise(node_of[trace].tolist()))
    widths = np.round(14 + 46 * np.sqrt((np.bincount(node_of) - 1) / len(traces))).astype(int).tolist()
    layout = lay_out(tuple((w, w) for w in widths), tuple((*move, 1) for move in moves))
    nodes = [
        Node(f"{cluster}.{occurrence}", [], centre, (width, width))
        for (cluster, occurrence), centre, width in zip(numbers, layout.centres, widths, strict=True)
    ]
    arrows = [Arrow(*move, False, curve) for move, curve in zip(moves, layout.curves, strict=True)]
    return Flow(nodes, arrows, node_of.tolist(), [trace.tolist() for trace in traces])
