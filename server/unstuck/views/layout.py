"""Lays a graph out with Graphviz's dot. Only numbers go in, so no student's text reaches Graphviz."""

import contextlib
import io
import threading
from functools import lru_cache
from typing import NamedTuple

import pygraphviz

_POINTS = 72  # in an inch, the unit that dot speaks
_graphviz = threading.Lock()  # it keeps global state

Point = tuple[int, int]


class Layout(NamedTuple):
    centres: list[Point]
    curves: list[list[Point]]  # for each arrow, in the order given: the control points of its cubic Béziers


@lru_cache(maxsize=64)
def lay_out(sizes: tuple[Point, ...], arrows: tuple[tuple[int, int, int], ...], rows: tuple[int, ...] = ()) -> Layout:
    """Boxes of these sizes, from top to bottom along the arrows, each (tail, head, weight) and no two alike.

    Given a row for each box, dot takes care over a small graph. Without, it is quick over a large one.
    """
    compact = not rows
    spacing = (
        "nodesep=.4 ranksep=.18 splines=line nslimit=.2 nslimit1=1 mclimit=.1" if compact else "nodesep=.2 ranksep=.42"
    )
    source = [f'digraph {{ graph [{spacing}] node [label="" shape=box fixedsize=true] edge [dir=none]']
    source += (f"{n} [width={w / _POINTS:.3f} height={h / _POINTS:.3f}]" for n, (w, h) in enumerate(sizes))
    source += (f"{tail} -> {head} [weight={weight}]" for tail, head, weight in arrows)
    for row in sorted(set(rows)):  # an unseen spine holds the rows apart
        source.append(
            f"{{ rank=same row{row} [width=.01] {' '.join(str(n) for n, r in enumerate(rows) if r == row)} }}"
        )
        source += [f"row{row - 1} -> row{row} [weight=0]"] if row else []
    # pygraphviz prints a warning about any graph of over 1,000 nodes; the callers set their own limit.
    quiet = contextlib.redirect_stderr(io.StringIO()) if compact else contextlib.nullcontext()
    with _graphviz, quiet:
        plain = pygraphviz.AGraph(string="\n".join([*source, "}"])).draw(format="plain", prog="dot").decode()

    lines = [line.split() for line in plain.splitlines() if " row" not in line]
    top = float(lines[0][3])

    def point(x: str, y: str) -> Point:
        return round(float(x) * _POINTS), round((top - float(y)) * _POINTS)

    centres = {int(line[1]): point(*line[2:4]) for line in lines if line[0] == "node"}
    curves = {
        (int(line[1]), int(line[2])): [point(*line[at : at + 2]) for at in range(4, 4 + 2 * int(line[3]), 2)]
        for line in lines
        if line[0] == "edge"
    }
    return Layout([centres[n] for n in range(len(sizes))], [curves[tail, head] for tail, head, _ in arrows])
