import pytest

from tests.safety.helper import Watch


@pytest.fixture
def state(user_home):
    return user_home / "state"


@pytest.fixture
def watch(state):
    return lambda store: Watch(store, state)
