import pytest

from gemviz.files.tables.reader import read_table
from gemviz.files.tables.roles import guess_roles
from gemviz.files.tables.selection import select_points


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Save text or bytes in a file, and read it."""
    path = tmp_path_factory.mktemp("tables") / "table"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return read


@pytest.fixture(scope="session")
def points_of(table_of):
    """Open text or bytes with the guessed roles."""

    def read(content):
        table = table_of(content)
        return select_points(table, guess_roles(table))

    return read
