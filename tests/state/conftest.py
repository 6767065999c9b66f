import pytest

from gemviz.state.workspace import Workspace


@pytest.fixture
def workspace():
    workspace = Workspace()
    yield workspace
    workspace.close()
