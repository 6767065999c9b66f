import json

import pytest

from gemviz.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*words, status=0):
        assert main(list(map(str, words))) == status
        out, err = capsys.readouterr()
        return (json.loads(out) if "--json" in words else out), err

    return run
