import pytest
import torch

from unstuck.errors import UnstuckError
from unstuck.training import runs


def test_a_checkpoint_restores_state_and_the_random_stream(tmp_path):
    path = tmp_path / "run.checkpoint"
    assert runs.load_checkpoint(path, "key") is None
    runs.save_checkpoint(path, "key", {"step": 3})
    expected = torch.rand(4)
    assert runs.load_checkpoint(path, "key") == {"step": 3}
    assert torch.equal(torch.rand(4), expected)


def test_the_checkpoint_of_another_run_is_refused_and_kept(tmp_path):
    path = tmp_path / "run.checkpoint"
    runs.save_checkpoint(path, runs.fingerprint([1, 2]), {"step": 3})
    with pytest.raises(UnstuckError, match="other data or settings"):
        runs.load_checkpoint(path, runs.fingerprint([1], [2]))
    assert path.exists()


def test_a_damaged_checkpoint_is_named(tmp_path):
    path = tmp_path / "run.checkpoint"
    path.write_text("hello")
    with pytest.raises(UnstuckError, match="damaged"):
        runs.load_checkpoint(path, "key")


def test_a_journal_resumes_after_a_torn_row(tmp_path):
    path = tmp_path / "run.checkpoint"
    runs.Journal(path, "key").record("a", [1])
    with path.open("a") as file:
        file.write('{"b": [')
    runs.Journal(path, "key").record("c", None)
    assert runs.Journal(path, "key").done == {"a": [1], "c": None}
    with pytest.raises(UnstuckError, match="other data or settings"):
        runs.Journal(path, "other")


def test_an_unknown_device_is_named():
    with pytest.raises(UnstuckError, match="no device 'abacus'"):
        runs.choose_device("abacus")


def test_progress_in_a_log_is_a_plain_line(capsys):
    assert list(runs.track("ab", "Reading [x]", 2)) == ["a", "b"]
    assert capsys.readouterr().err.startswith("Reading [x]: 2/2 in ")
