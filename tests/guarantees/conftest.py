import pytest

from tests.faults import unsynced
from tests.guarantees.scene import HOSTS, Scene


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk():
    with unsynced():
        yield


@pytest.fixture
def hermes(tmp_path):
    return Scene(tmp_path)


@pytest.fixture(params=HOSTS)
def scene(request, tmp_path):
    return Scene(tmp_path, request.param)
