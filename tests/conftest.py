import pytest


@pytest.fixture(autouse=True, scope="session")
def _session_home(tmp_path_factory):
    """Fixtures that outlive one test must not touch the real data folder either."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNSTUCK_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def _home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("UNSTUCK_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="module")
def one_thread():
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)
