"""Boosted trees on process features: the simple method, and the one that ships, since no network beats it on them."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper
from sklearn.ensemble import GradientBoostingRegressor

_ROWS_FOR_A_TREE = 20_000
_LOG_ODDS_SLOPE = 4  # at a chance of 1/2, near which nearly all forecasts lie


class Trees:
    def __init__(
        self, features: NDArray[np.float32], grades: NDArray[np.float32], weights: NDArray[Any], seed: int = 0
    ) -> None:
        """Learns from the cases whose grade, from 0 for fast to 1 for slow, is not NaN."""
        known = ~np.isnan(grades)
        self._shape = features.shape[1:]
        self._trees = GradientBoostingRegressor(
            learning_rate=0.025,
            n_estimators=200,
            max_depth=5,
            max_features=0.2,
            min_samples_leaf=20,
            subsample=min(0.5, _ROWS_FOR_A_TREE / known.sum()),
            init="zero",
            random_state=seed,
        ).fit(_flat(features[known]), _LOG_ODDS_SLOPE * (grades[known] - 0.5), weights[known])

    def log_odds(self, features: NDArray[np.float32]) -> NDArray[np.float32]:
        return np.asarray(self._trees.predict(_flat(features)) if len(features) else [], np.float32)

    def to_onnx(self) -> bytes:
        table: dict[str, list[Any]] = defaultdict(list)
        for number, (estimator,) in enumerate(self._trees.estimators_):
            tree = estimator.tree_
            is_leaf = tree.children_left < 0
            leaves = np.flatnonzero(is_leaf)
            # Rounded to 32 bits, a threshold must not rise to the value above it.
            limits = tree.threshold.astype(np.float32)
            limits = np.where(limits > tree.threshold, np.nextafter(limits, np.float32(-np.inf)), limits)
            for name, values in {
                "nodes_treeids": np.full(tree.node_count, number),
                "nodes_nodeids": np.arange(tree.node_count),
                "nodes_modes": np.where(is_leaf, "LEAF", "BRANCH_LEQ"),
                "nodes_featureids": np.maximum(tree.feature, 0),
                "nodes_values": limits,
                "nodes_truenodeids": np.maximum(tree.children_left, 0),
                "nodes_falsenodeids": np.maximum(tree.children_right, 0),
                "target_treeids": np.full(len(leaves), number),
                "target_nodeids": leaves,
                "target_ids": np.zeros(len(leaves), int),
                "target_weights": tree.value[leaves, 0, 0] * self._trees.learning_rate,
            }.items():
                table[name] += values.tolist()
        attributes: dict[str, Any] = {"domain": "ai.onnx.ml", "n_targets": 1, **table}
        graph = helper.make_graph(
            [
                helper.make_node("Flatten", ["steps"], ["flat"]),
                helper.make_node("TreeEnsembleRegressor", ["flat"], ["column"], **attributes),
                helper.make_node("ReduceMax", ["column"], ["log_odds"], axes=[1], keepdims=0),
            ],
            "fix-time",
            [helper.make_tensor_value_info("steps", TensorProto.FLOAT, ["batch", *self._shape])],
            [helper.make_tensor_value_info("log_odds", TensorProto.FLOAT, ["batch"])],
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 3)]
        return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())


def _flat(features: NDArray[np.float32]) -> NDArray[np.float32]:
    return features.reshape(len(features), -1)
