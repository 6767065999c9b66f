"""A long run prints its memory: `GEMVIZ_SHAKES=20000 pytest -s tests/ui/test_shaking.py`."""

import gc
import os
import sys

import pytest

from tests.benchmarks.window import peak_megabytes
from tests.ui.shaking import Shaker

ACTIONS = int(os.environ.get("GEMVIZ_SHAKES", 120))
SEED = int(os.environ.get("GEMVIZ_SHAKE_SEED", 0))


@pytest.mark.processes
@pytest.mark.thorough
def test_random_actions_raise_nothing_and_show_what_a_fresh_computation_gives(
    user, tmp_path, monkeypatch
):
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: errors.append(error))
    shaker = Shaker(user, tmp_path, SEED)
    shaker.load()
    for count in range(1, ACTIONS + 1):
        shaker.act()
        if errors:
            raise errors[0]
        if count % 2000 == 0:
            gc.collect()
            objects = len(gc.get_objects())
            print(f"{count:,} actions: {objects:,} objects, peak {peak_megabytes():.0f} MB")
    shaker.settle()
    shaker.check()
    print(dict(shaker.done))
