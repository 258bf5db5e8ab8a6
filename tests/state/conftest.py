import pytest

from tests.faults import unsynced
from tests.state.helper import Home


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk():
    with unsynced():
        yield


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)
