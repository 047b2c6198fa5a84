"""The training commands, small and on a CPU."""

import json
import random
import shutil

import pytest

from tests.repair.marks import CASES, c_program
from tests.training.commands import unstuck
from unstuck.course import find_course
from unstuck.errors import UnstuckError
from unstuck.repair import model_folder
from unstuck.source.document import Document
from unstuck.source.text import apply_edits
from unstuck.training import runs
from unstuck.training.corpus import Case, write_cases
from unstuck.training.repair import fit, perturb, ranker, recipe
from unstuck.training.repair.examples import read_examples
from unstuck.training.repair.pattern_mining import Transplants, repair_patterns
from unstuck.training.repair.rankings import example_cases

PAIRS = [Case(str(n), "c", "main.c", *c_program(case)) for n, case in enumerate(CASES)]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    write_cases(folder / "pairs.jsonl", PAIRS[:24])
    write_cases(folder / "few.jsonl", PAIRS[:6])
    unstuck("train", "examples", "--pairs", folder / "few.jsonl", "--each", 3, "--jobs", 1, "--out", folder / "few.xz")
    return folder


def test_examples_repeat_with_a_seed_and_mend_their_programs(data, tmp_path):
    unstuck(
        "train", "examples", "--pairs", data / "few.jsonl", "--each", 3, "--jobs", 1, "--out", tmp_path / "again.xz"
    )
    examples = read_examples(data / "few.xz")
    assert examples == read_examples(tmp_path / "again.xz") and len(examples) > 6
    assert {apply_edits(example.broken, example.edits) for example in examples} == {pair.fixed for pair in PAIRS[:6]}


def test_programs_with_no_fix_are_self_trained_on(tmp_path):
    broken, fixed = c_program('int a = 1«¦;»\nprintf("%d", a)«¦;»')
    write_cases(
        tmp_path / "broken.jsonl",
        [Case("1", "c", "main.c", broken), Case("2", "c", "main.c", '#include "absent.h"\n' + broken)],
    )
    unstuck("train", "examples", "--pairs", tmp_path / "broken.jsonl", "--jobs", 1, "--out", tmp_path / "self.xz")
    first, second = read_examples(tmp_path / "self.xz")
    assert first.broken == broken and apply_edits(second.broken, second.edits) == fixed


def test_a_small_model_learns_resumes_and_can_be_selected_by_a_course(data, tmp_path, monkeypatch, assistant):
    command = ["train", "repair", "--examples", data / "few.xz", "--preset", "tiny", "--epochs", 90, "--jobs", 1]
    command += ["--device", "cpu", "--out", tmp_path / "ours"]
    save, saved = runs.save_checkpoint, []

    def save_then_stop(path, key, state):
        save(path, key, state)
        saved.append(state["seen"])
        if len(saved) == 1:
            raise RuntimeError("power cut")

    monkeypatch.setattr(runs, "save_checkpoint", save_then_stop)
    with monkeypatch.context() as patch, pytest.raises(RuntimeError, match="power cut"):
        patch.setattr(fit, "_CHECKPOINT_SECONDS", -1)
        unstuck(*command)
    assert list(tmp_path.glob("*.checkpoint"))
    unstuck(*command)
    assert not list(tmp_path.glob("*.checkpoint"))

    options = ["--model", tmp_path / "ours", "--proposer", "model", "--jobs", 1, "--json"]
    figures = json.loads(unstuck("evaluate", "repair", data / "few.jsonl", *options))
    assert (
        figures["all"]["cases"] == 6
        and min(figures["all"][name] for name in ("SingleAcc", "RepairAcc", "meant")) >= 0.6
    )
    assert sum(row["cases"] for name, row in figures.items() if name != "all") == 6

    (tmp_path / "unstuck.toml").write_text('model = "ours"')
    document = Document(PAIRS[0].broken, "c", tmp_path / "main.c", find_course(tmp_path))
    assert apply_edits(document.text, assistant.fix_all(document, guess=True).edits) == PAIRS[0].fixed
    with pytest.raises(UnstuckError, match="--overwrite"):
        unstuck(*command)


def test_fine_tuning_keeps_what_the_shipped_model_knows(data, tmp_path):
    unstuck("train", "repair", "--pairs", data / "few.jsonl", "--each", 0, "--epochs", 1, "--out", tmp_path / "tuned")
    options = ["--model", tmp_path / "tuned", "--proposer", "model", "--jobs", 1, "--sample", 12, "--json"]
    assert json.loads(unstuck("evaluate", "repair", data / "pairs.jsonl", *options))["all"]["RepairAcc"] >= 0.75


def test_a_ranker_is_trained_and_calibrated(data, tmp_path, monkeypatch):
    monkeypatch.setattr(ranker, "_STEPS", 40)
    monkeypatch.setattr(recipe, "example_cases", lambda: example_cases()[:20])
    model = shutil.copytree(model_folder.shipped_folder(), tmp_path / "model")
    figures = json.loads(unstuck("train", "ranker", model, "--pairs", data / "pairs.jsonl", "--jobs", 1))
    assert figures["first_right"] >= 0.7
    assert model_folder.load(model).ranker.preferred_from["c"] == figures["preferred_from"]


def test_mined_patterns_hold_no_names_and_transplant_to_other_programs():
    pairs = [Case(name, "c", "a.c", f"{name} = secret\n", f"{name} = secret;\n") for name in "ab"]
    ((pattern, _),) = repair_patterns(pairs)
    assert pattern == (("<name>", "<edge>"), (0, ";", 1))
    assert Transplants(pairs)(Document("total = count;\n", "c"), random.Random(0)) == "total = count\n"


@pytest.mark.parametrize("kind", list(perturb.PAPER), ids=lambda kind: kind.__name__)
def test_each_of_the_papers_perturbations_breaks_programs(kind, assistant):
    rng, document = random.Random(0), Document(c_program('int a = 1, b = 2;\nif (a) printf("%d", a + b);')[1], "c")
    results = [document.with_text(perturb.perturb(document, rng, {kind: 1})) for _ in range(8)]
    assert sum(any(p.diagnostic.severity == "error" for p in assistant.diagnose(result)) for result in results) >= 4
