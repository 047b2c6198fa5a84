"""The paper's clusters, against the method written the plain way."""

import pytest

from tests.views.lessons import plain_alignment, plain_clusters, snapshots_of, wandering
from unstuck.views import distances
from unstuck.views.clusters import paper_clusters
from unstuck.views.distances import levenshtein, nearest, sketch
from unstuck.views.warping import align
from unstuck.views.work import Work


def clusters_of(traces, **options):
    work = Work(snapshots_of(**traces))
    near = nearest(work.texts, sketch(work.texts))
    labels, exact = paper_clusters(work.texts, work.text_of, work.traces, near, **options)
    places = [(student, step) for student, trace in traces.items() for step in range(len(trace))]
    return {frozenset(p for p, label in zip(places, labels, strict=True) if label == n) for n in set(labels)}, exact


@pytest.mark.parametrize("seed", range(30))
def test_skipping_alignments_changes_no_cluster(seed, monkeypatch):
    monkeypatch.setattr(distances, "NEIGHBOURS", 2)  # leaves most of the work to the sweep
    traces = wandering(seed, students=7, steps=16, letters="abc"[: 2 + seed % 2], opening="main() {}" * (seed % 3))
    assert clusters_of(traces) == (plain_clusters(traces), True)


@pytest.mark.parametrize("seed", range(4))
def test_without_the_sweep_merges_may_be_missing_but_none_is_wrong(seed, monkeypatch):
    monkeypatch.setattr(distances, "NEIGHBOURS", 2)
    traces = wandering(seed, students=8, steps=20)
    found, exact = clusters_of(traces, sweep_limit=0)
    right = plain_clusters(traces)
    assert not exact
    assert all(any(cluster <= whole for whole in right) for cluster in found)


@pytest.mark.parametrize(
    ("one", "other", "together"),
    [("", "", True), ("", "x", False), ("abcde", "abcdX", False), ("abcdef", "abcdeX", True), ("é😀", "é😀", True)],
)
def test_the_rule_for_two_snapshots(one, other, together):
    assert len(clusters_of({"a": [one], "b": [other]})[0]) == (1 if together else 2)


def test_matches_in_a_row_stay_in_one_group_until_a_mismatch():
    found, _ = clusters_of({"a": ["", "first", "aaaaaa", "last one"], "b": ["", "first", "bbbbbb", "last one"]})
    assert found == {
        frozenset({("a", 0), ("b", 0), ("a", 1), ("b", 1)}),
        frozenset({("a", 2)}),
        frozenset({("b", 2)}),
        frozenset({("a", 3), ("b", 3)}),
    }


@pytest.mark.parametrize("seed", range(8))
def test_bounds_do_not_change_the_alignment_of_long_traces(seed):
    first, second = wandering(seed, students=2, steps=150, opening="starter").values()
    assert len(first) * len(second) > 64 * 64
    path = align(first, second)
    assert [(i, j) for i, j, _ in path] == plain_alignment(first, second)
    assert [distance for *_, distance in path] == [levenshtein([first[i]], [second[j]]).item() for i, j, _ in path]


def test_long_shared_code_gives_the_same_distances():
    ends = ["", "a", "abc", "xbc", "cba"]
    padded = [f"{'int shared;' * 200}{end}{'}' * 50}" for end in ends]
    assert (levenshtein(padded, padded[:3]) == levenshtein(ends, ends[:3])).all()
    assert (levenshtein(padded[:2], padded, cutoff=1) == levenshtein(ends[:2], ends, cutoff=1)).all()
