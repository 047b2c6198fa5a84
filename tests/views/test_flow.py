"""The two flow diagrams and the findings."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from tests.views.lessons import START, lab, snapshots_of
from unstuck.history.snapshot import Message
from unstuck.views import flow as flow_module
from unstuck.views.flow import fold, paper_flow
from unstuck.views.picture import Picture

STARTER = "import sys\ndef main():\n    pass\n"


@pytest.fixture(scope="module")
def picture():
    return Picture(lab(24))


def default_flow(picture):
    return picture.flows[picture.default_flow]


def two_routes():
    """Six students who all read a number; four then loop, and two recurse."""
    read = STARTER + "n = input()\n"
    loop, recurse = read + "while n > 0:\n", read + "return solve(n - 1)\n"
    return {f"s{n}": [STARTER, read, loop if n < 4 else recurse] for n in range(6)}


def test_the_paper_indexes_clusters_by_occurrence():
    flow = paper_flow([np.arange(6), np.arange(6, 9)], np.array([1, 2, 1, 1, 2, 3, 1, 1, 3]))
    names = [node.name for node in flow.nodes]
    assert [names[n] for n in flow.route(0)] == ["1.1", "2.1", "1.2", "1.3", "2.2", "3.1"]
    assert [names[n] for n in flow.route(1)] == ["1.1", "1.2", "3.1"]
    assert len(flow.arrows) == 7
    assert flow.nodes[0].size > flow.nodes[1].size


def test_the_papers_diagram_is_left_out_when_too_large(monkeypatch):
    monkeypatch.setattr(flow_module, "MOST_PAPER_NODES", 2)
    assert paper_flow([np.arange(3)], np.array([1, 2, 3])) is None


@pytest.mark.parametrize(
    ("nodes", "route"),
    [("0011122", "012"), ("0102", "02"), ("011102", "0102"), ("0121213", "013"), ("01", "01"), ("0", "0")],
)
def test_stays_and_brief_detours_are_folded(nodes, route):
    assert "".join(nodes[n] for n in fold(np.arange(len(nodes)), np.array([*map(int, nodes)]))) == route


def test_stages_are_named_by_what_the_code_gained():
    picture = Picture(snapshots_of(**two_routes()))
    flow = default_flow(picture)
    label = [flow.nodes[n].label for n in flow.route(0)]
    assert label == [["Starter code"], ["+ n = input()"], ["+ while n > 0:"]]
    assert flow.nodes[flow.route(5)[-1]].label == ["+ return solve(n - 1)"]
    assert len(flow.arrows) == 3
    texts = [finding.text for finding in picture.findings["routes"]]
    assert texts == [
        f"{n} students got to {flow.nodes[flow.route(s)[-1]].name}, most by A → B" for n, s in ((4, 0), (2, 5))
    ]


def test_shared_starter_code_changes_no_stage():
    starter = "".join(f"while helper{n}(n > 0): return solve(input())\n" for n in range(80))
    plain = Picture(snapshots_of(**two_routes()))
    padded = Picture(snapshots_of(**{s: [starter + code for code in trace] for s, trace in two_routes().items()}))
    assert set(padded.clusters().labels) == {1}, "to the paper's method, everyone now looks alike"
    assert default_flow(padded) == default_flow(plain)


def test_what_variables_are_called_changes_no_stage():
    traces = {
        f"s{n}": ["", f"{name} = read()\n", f"{name} = read()\nprint({name})\n"] for n, name in enumerate("aaabbb")
    }
    flow = default_flow(Picture(snapshots_of(**traces)))
    assert {tuple(flow.route(student)) for student in range(6)} == {(0, 1, 2)}


def test_every_granularity_is_readable_and_refines_the_last(picture):
    sizes = [len(flow.nodes) for flow in picture.flows]
    assert sizes == sorted(set(sizes))
    assert len(default_flow(picture).nodes) == 11
    assert sizes[-1] <= 40
    assert np.bincount(default_flow(picture).node_of).max() < len(picture.work) / 4
    for coarse, fine in zip(picture.flows, picture.flows[1:], strict=False):
        assert len(set(zip(fine.node_of, coarse.node_of, strict=True))) == len(fine.nodes)
    for flow in picture.flows:
        assert len({(arrow.tail, arrow.head) for arrow in flow.arrows}) == len(flow.arrows) <= 2 * len(flow.nodes)
        for one, other in combinations(flow.nodes, 2):
            assert any(abs(a - b) >= size for a, b, size in zip(one.centre, other.centre, one.size, strict=True))


def test_the_student_who_does_it_differently_is_found(picture):
    far = picture.findings["apart"]
    assert list(picture.work.students)[far[0].student] == "s6"
    assert far[0].snapshots == [picture.work.traces[far[0].student][-1]]


def test_time_is_counted_where_it_was_spent_and_a_break_is_not():
    snapshots = snapshots_of(**two_routes())
    slow = [replace(s, time=START + 100) if s.id.endswith("-2") else s for s in snapshots]
    lunch = [replace(s, time=s.time + 5000) if s.student == "s0" and s.id != "s0-0" else s for s in slow]
    first = Picture(lunch).findings["time"][0]
    assert first.text == "B took 76% of all time, typically 2\u00a0min each for 6 students"
    assert first.nodes == [1]


def test_errors_are_counted_by_students_and_half_typed_lines_are_not():
    def broken(code, text, **fields):
        return code, {"compiled": False, "errors": (Message(text, 0),), **fields}

    semicolon, undeclared = "expected ';' before 'return'", "'y' undeclared (first use in this function)"
    picture = Picture(
        snapshots_of(
            typing=[broken("int", semicolon), broken("int x", semicolon), "int x;"],
            stuck=[broken("y = 1;\n" + "\n" * n, undeclared) for n in range(5)],
            built=[broken("y = 2;", undeclared, reason="compile")],
            crashed=[("*p = 1;", {"reason": "ran", "run": "error", "run_detail": "segmentation fault"})],
        )
    )
    found = [(finding.text, finding.snapshots) for finding in picture.findings["errors"]]
    assert found == [("2 students: undeclared name", [7, 8]), ("1 student: segmentation fault", [9])]


def test_prose_has_stages_too():
    essay = ["", "Sorting is ordering.", "Sorting is ordering.\nMerge sort halves the list."]
    flow = default_flow(Picture(snapshots_of(a=essay, b=essay, c=essay[:2])))
    assert flow.nodes[flow.route(0)[-1]].label == ["+ Merge sort halves the list."]
