"""Everything that the page shows about one problem, kept up to date as snapshots arrive."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from unstuck.history.snapshot import Snapshot
from unstuck.views import trajectory
from unstuck.views.arrays import Floats
from unstuck.views.clusters import Clusters, paper_clusters
from unstuck.views.distances import nearest, sketch
from unstuck.views.findings import Finding, findings
from unstuck.views.flow import Flow, folded_flow
from unstuck.views.stages import MOST_STAGES, Stages
from unstuck.views.work import Work

GRANULARITIES = (4, 7, 11, 17, 26, MOST_STAGES)  # stages at each stop of the slider
DEFAULT_STAGES = 11
_REFIT_GROWTH = 1.25

# Our matrices are small and we run threads of our own. Idle BLAS threads would spin on the cores that those need.
threadpool_limits(1, "blas")


class Picture:
    """Needs at least one snapshot with code. It is not safe to share between threads."""

    flows: list[Flow]
    default_flow: int
    findings: dict[str, list[Finding]]

    def __init__(self, snapshots: Iterable[Snapshot], with_clusters: bool = False) -> None:
        self.work = Work(snapshots)
        self._sketches = sketch(self.work.texts)
        self._near = nearest(self.work.texts, self._sketches)
        self._clusters: Clusters | None = None
        with ThreadPoolExecutor(1) as pool:  # t-SNE releases the GIL, so the rest is done meanwhile
            embedding = pool.submit(trajectory.embed, self._sketches, self._near)
            if with_clusters and not self.work.long_programs:
                self.clusters()
            self._fit_stages()
            self._read_flows()
            self._points = embedding.result()

    def extend(self, snapshots: Iterable[Snapshot]) -> None:
        """Add snapshots. No point that is on the map moves, and stages change only once the work has outgrown them."""
        known, before = len(self.work.texts), len(self.work)
        self.work.extend(snapshots)
        if len(self.work) == before:
            return
        self._sketches = np.r_[self._sketches, sketch(self.work.texts[known:])]
        self._points = trajectory.place(self._points, nearest(self.work.texts, self._sketches, known))
        if len(self.work) >= self._fitted * _REFIT_GROWTH:
            self._fit_stages()
        self._read_flows()

    def points(self) -> Floats:
        """Where each snapshot is on the map. The empty program is at (0, 0)."""
        return trajectory.spread(self._points, self.work.text_of)

    def clusters(self) -> Clusters:
        """The paper's clusters, which are worked out afresh whenever snapshots have been added."""
        if self._clusters is None or len(self._clusters.labels) < len(self.work):
            if len(self._near.indices) < len(self.work.texts):
                self._near = nearest(self.work.texts, self._sketches)
            self._clusters = paper_clusters(self.work.texts, self.work.text_of, self.work.traces, self._near)
        return self._clusters

    def _fit_stages(self) -> None:
        self._stages, self._fitted = Stages(self.work), len(self.work)

    def _read_flows(self) -> None:
        counts = sorted({min(count, len(self._stages)) for count in GRANULARITIES})
        self.flows = [folded_flow(self.work, self._stages, count) for count in counts]
        self.default_flow = counts.index(min(DEFAULT_STAGES, len(self._stages)))
        self.findings = findings(self.work, self.flows[self.default_flow], self._sketches)
