import pytest

from gemviz.files.tables.reader import read_table
from tests.driving import prepared


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Save text or bytes in a file, and read it."""
    path = tmp_path_factory.mktemp("tables") / "table"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return read


@pytest.fixture(scope="session")
def data_of(table_of):
    """Open text or bytes with the guessed columns."""
    return lambda content: prepared(table_of(content))


@pytest.fixture(scope="session")
def points_of(data_of):
    return lambda content: data_of(content).points
