"""The paper's other ways to turn a snapshot into a vector: Halstead's metrics, and paths in the syntax tree."""

import math
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from tree_sitter import Node

from unstuck.history.snapshot import Snapshot
from unstuck.languages import LANGUAGES
from unstuck.source.syntax import Syntax
from unstuck.source.tokens import tokenize
from unstuck.training.fix_time.inputs import code_of

PATHS_SIZE = 384  # as code2vec's code vector
_MAX_PATH = 8  # nodes, as in code2vec
_NEIGHBOURS = 4  # later leaves that each leaf is paired with
_MAX_LEAVES = 512


def halstead(snapshots: Sequence[Snapshot]) -> NDArray[np.float32]:
    metrics = [halstead_metrics(code_of(snapshot), snapshot.language) for snapshot in snapshots]
    return np.log1p(np.array(metrics, np.float32).reshape(-1, 12))


def halstead_metrics(code: str, language: str) -> list[float]:
    """Distinct and total operators and operands, vocabulary, length, estimated length, volume, difficulty, effort,
    time and bugs."""
    operators: list[str] = []
    operands: list[str] = []
    for token in tokenize(code, language):
        (operators if token.kind in ("keyword", "punct") else operands).append(token.text)
    distinct = len(set(operators)), len(set(operands))
    vocabulary, length = sum(distinct), len(operators) + len(operands)
    estimate = sum(count * math.log2(count) for count in distinct if count)
    volume = length * math.log2(vocabulary or 1)
    difficulty = distinct[0] / 2 * len(operands) / (distinct[1] or 1)
    effort = difficulty * volume
    totals = len(operators), len(operands)
    return [*distinct, *totals, vocabulary, length, estimate, volume, difficulty, effort, effort / 18, volume / 3000]


def syntax_paths(snapshots: Sequence[Snapshot]) -> NDArray[np.float32]:
    """code2vec's published weights are for Java methods alone, so its contexts are hashed here instead of looked up."""
    vectors = [_hashed(code_of(snapshot), snapshot.language) for snapshot in snapshots]
    return np.array(vectors, np.float32).reshape(-1, PATHS_SIZE)


def path_contexts(code: str, language: str) -> list[tuple[str, str, str]]:
    """(a leaf, the node types up to the common ancestor and down again, a later leaf)."""
    syntax = Syntax(code, language)
    leaves: list[tuple[str, tuple[Node, ...]]] = []
    stack: list[tuple[Node, ...]] = [(syntax.root,)]
    while stack and len(leaves) < _MAX_LEAVES:
        line = stack.pop()  # a node after its nearest ancestors
        children = [child for child in line[-1].named_children if "comment" not in child.type]
        stack.extend((*line[-_MAX_PATH:], child) for child in reversed(children))
        if not children:
            leaves.append((syntax.text(line[-1]), line[::-1]))
    contexts = []
    for index, (word, up) in enumerate(leaves):
        heights = {node.id: height for height, node in enumerate(up)}
        for other, down in leaves[index + 1 : index + 1 + _NEIGHBOURS]:
            depth = next((depth for depth, node in enumerate(down) if node.id in heights), None)
            if depth is not None and (height := heights[down[depth].id]) + depth < _MAX_PATH:
                rise, fall = (node.type for node in up[: height + 1]), (node.type for node in reversed(down[:depth]))
                contexts.append((word, "_".join(["^".join(rise), *fall]), other))
    return contexts


@lru_cache(maxsize=20_000)
def _hashed(code: str, language: str) -> NDArray[np.float32]:
    vector, third = np.zeros(PATHS_SIZE, np.float32), PATHS_SIZE // 3
    for context in path_contexts(code, language) if code and language in LANGUAGES else ():
        for part, text in enumerate(context):
            number = zlib.crc32(text.encode(errors="replace"))
            vector[part * third + number % third] += 1 if number >> 31 else -1
    return vector / np.float32(np.linalg.norm(vector) or 1)
