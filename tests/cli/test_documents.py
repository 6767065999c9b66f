import json
from pathlib import Path

import pytest

from gemviz.cli.main import main

DOCUMENT = str(Path(__file__).parents[1] / "state" / "version_1.gemviz")


def test_a_documents_caveats_reach_the_json(capsys):
    assert main(["fit", DOCUMENT, "-k", "4", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["n"] == 12
    assert report["guarantee"]["illustrative"]
    assert report["guarantee"]["approximate"]


def test_a_rendered_document_says_that_it_is_illustrative(tmp_path):
    figure = tmp_path / "figure.svg"
    assert main(["render", DOCUMENT, "-k", "4", "-o", str(figure)]) == 0
    assert "llustrative" in figure.read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [("{", [], "damaged"), (Path(DOCUMENT).read_text("utf-8"), ["--x", "a"], 'no column "a"')],
    ids=["damaged", "no such column"],
)
def test_problems_with_documents_are_named(tmp_path, capsys, content, options, message):
    (tmp_path / "a.gemviz").write_text(content, "utf-8")
    assert main(["inspect", str(tmp_path / "a.gemviz"), *options]) != 0
    assert message in capsys.readouterr().err
