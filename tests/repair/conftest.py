import pytest

from unstuck.assistant import Assistant


@pytest.fixture(scope="package")
def assistant():
    helper = Assistant()
    yield helper
    helper.close()
