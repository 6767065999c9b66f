"""Documents that release 0.2.0 saved keep their settings and results, though the defaults changed.

The release saved the documents and gave the recorded results. Never write either from later code.
"""

import json
from pathlib import Path

import pytest

from tests.release.comparing import differences, lost_since_version_2, plain
from tests.release.opening import results, save_again

HERE = Path(__file__).parent
DOCUMENTS = HERE / "documents" / "version_2"
OLD = json.loads((HERE / "recorded" / "version_2.json").read_bytes())
every_document = pytest.mark.parametrize("name", OLD)


def changes(name, path):
    """List how results differ from the release's. Only errors on test points have any noise."""
    found = []
    for old, new in zip(OLD[name], plain(results(path)), strict=True):
        found += differences(old | {"runs": new["runs"]}, new)
        for errors, today, noise in zip(old["runs"], new["runs"], new["noise"], strict=True):
            found += differences({"errors": errors}, {"errors": today}, {"errors": noise})
    return found


@every_document
def test_the_results_are_those_that_the_release_gave(name):
    assert changes(name, DOCUMENTS / name) == []


@pytest.mark.slow
@every_document
def test_saving_it_again_changes_no_setting_and_no_result(name, tmp_path):
    path, again = DOCUMENTS / name, tmp_path / name
    save_again(path, again)
    assert lost_since_version_2(json.loads(path.read_bytes()), json.loads(again.read_bytes())) == []
    assert changes(name, again) == []
