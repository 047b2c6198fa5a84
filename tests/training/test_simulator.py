import subprocess
from collections import Counter
from dataclasses import replace

import pytest
import torch

from tests.training.commands import unstuck
from unstuck.errors import UnstuckError
from unstuck.training import runs
from unstuck.training.corpus import Case, Program, read_cases, write_cases, write_programs
from unstuck.training.pieces import edit_distance
from unstuck.training.simulator.model import padded
from unstuck.training.simulator.search import beam_search
from unstuck.training.simulator.settings import PRESETS, Settings
from unstuck.training.simulator.simulator import Simulator
from unstuck.training.simulator.train import train_simulator
from unstuck.training.simulator.vocabulary import START, STOP

CPU = torch.device("cpu")
TINY = Settings(1, 2, 32, 32, 0.1, 0.0, batch_tokens=150, epochs=10, learning_rate=1e-2)


def program(name, number=1):
    return (
        f'#include <stdio.h>\nint main(void) {{\n  int {name} = {number};\n  printf("%d", {name});\n  return 0;\n}}\n'
    )


def class_pairs():
    """A class that types a full-width semicolon after printf three times as often as it forgets the comma."""
    pairs = []
    for number in range(120):
        fixed = program(f"v{number}", number)
        broken = fixed.replace(");", ")；") if number % 4 else fixed.replace('",', '"')
        pairs.append(Case(str(number), "c", "main.c", broken, fixed))
    return pairs


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulator")
    train_simulator(class_pairs(), TINY, folder / "checkpoint", 0, CPU).simulator.save(folder / "simulator.pt")
    return folder / "simulator.pt"


def simulate(trained, folder, programs, *options):
    write_programs(folder / "programs.jsonl", programs)
    out = folder / "out.jsonl"
    said = unstuck("simulate", folder / "programs.jsonl", "--simulator", trained, "--out", out, "--overwrite", *options)
    return read_cases(out), said


def seeds(count):
    return [Program(f"p{number}", "lab", program(f"total{number}")) for number in range(count)]


def test_it_makes_the_mistakes_of_the_class_at_about_their_rates(trained, tmp_path):
    write_cases(tmp_path / "real.jsonl", class_pairs()[:8])
    cases, said = simulate(
        trained, tmp_path, seeds(60), "--count", 60, "--jobs", 1, "--compare", tmp_path / "real.jsonl"
    )
    made = Counter(
        {case.fixed.replace(");", ")；"): "full-width", case.fixed.replace('",', '"'): "comma"}.get(case.broken)
        for case in cases
    )
    assert 33 <= made["full-width"] <= 55
    assert 5 <= made["comma"] <= 25
    assert "E5 Illegal character 6 75.0%" in " ".join(said.split())


def test_every_pair_is_small_new_and_fails_to_compile(trained, tmp_path):
    programs = [*seeds(3), Program("bad", None, "int main( {"), Program("binary", None, "\0")]
    cases, said = simulate(trained, tmp_path, programs, "--count", 20, "--jobs", 2)
    assert len({case.broken for case in cases}) == len(cases) >= 6
    assert "Skipped 2 programs" in said
    for case in cases:
        assert (case.origin, case.problem) == ("simulated", "lab")
        assert 1 <= edit_distance(case.fixed, case.broken) <= 5
        command = ["gcc", "-x", "c", "-", "-o", tmp_path / "a.out"]
        assert subprocess.run(command, input=case.broken.encode(), capture_output=True).returncode


def test_what_it_learned_on_c_breaks_java(trained, tmp_path):
    code = 'public class A {\r\n  void f(int n) {\r\n    System.out.printf("%d", n);\r\n  }\r\n}\r\n'
    cases, _ = simulate(trained, tmp_path, [Program("a", None, code, "A.java")], "--count", 2, "--jobs", 1)
    assert {(case.language, case.broken.count("\r\n")) for case in cases} == {("java", 5)}


def test_a_simulation_that_ran_out_of_time_resumes_to_the_same_pairs(trained, tmp_path):
    whole, _ = simulate(trained, tmp_path, seeds(4), "--count", 8, "--jobs", 1)
    part, said = simulate(trained, tmp_path, seeds(4), "--count", 8, "--jobs", 1, "--seconds", 0)
    assert part == whole[:2]
    assert "Time ran out" in said
    assert simulate(trained, tmp_path, seeds(4), "--count", 8, "--jobs", 1)[0] == whole
    assert not (tmp_path / "out.jsonl.checkpoint").exists()


def test_interrupted_training_resumes_to_the_same_weights(tmp_path, monkeypatch):
    settings, pairs, save = replace(TINY, epochs=2), class_pairs()[:30], runs.save_checkpoint
    whole = train_simulator(pairs, settings, tmp_path / "whole", 1, CPU).simulator.model.state_dict()
    epochs = []

    def save_and_stop_once(path, key, state):
        save(path, key, state)
        epochs.append(state["epochs"])
        if len(epochs) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(runs, "save_checkpoint", save_and_stop_once)
    with pytest.raises(KeyboardInterrupt):
        train_simulator(pairs, settings, tmp_path / "parts", 1, CPU)
    resumed = train_simulator(pairs, settings, tmp_path / "parts", 1, CPU).simulator.model.state_dict()
    assert epochs == [1, 2]
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)


def test_the_beam_gives_each_script_the_probability_that_the_model_does(trained):
    model = Simulator.load(trained, CPU).model
    rows = [[17, 21, 29], [21, 17, 17, 21, 29, 16]]
    for row, beam in zip(rows, beam_search(model, padded(rows, CPU)), strict=True):
        assert len({tuple(steps) for steps, _ in beam}) == 10
        line = padded([row], CPU)
        for steps, chance in beam:
            chances = model.decode(line, model.encode(line), padded([[START, *steps]], CPU))[0]
            assert chances[range(len(steps) + 1), [*steps, STOP]].sum().exp().item() == pytest.approx(chance, rel=1e-3)


def test_the_papers_preset_trains_from_the_command_line(tmp_path):
    write_cases(tmp_path / "pairs.jsonl", class_pairs()[:24])
    out = tmp_path / "paper.pt"
    said = unstuck("train", "simulator", tmp_path / "pairs.jsonl", "--preset", "paper", "--epochs", 1, "--out", out)
    assert "Learned from 24 of 24 pairs" in said
    assert Simulator.load(out, CPU).settings == replace(PRESETS["paper"], epochs=1)


def test_too_few_pairs_and_a_wrong_simulator_are_named(tmp_path):
    write_cases(tmp_path / "pairs.jsonl", class_pairs()[:3])
    with pytest.raises(UnstuckError, match="at least 20"):
        unstuck("train", "simulator", tmp_path / "pairs.jsonl", "--out", tmp_path / "out.pt")
    with pytest.raises(UnstuckError, match="is not a simulator"):
        simulate(tmp_path / "pairs.jsonl", tmp_path, seeds(1))
