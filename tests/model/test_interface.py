import re
from pathlib import Path

import gemviz.model

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_every_supported_name_exists_and_is_documented():
    documented = set(re.findall(r"^(?:\| )?`(\w+)", PAGE.read_text("utf-8"), re.MULTILINE))
    assert not set(gemviz.model.__all__) - documented
    assert all(hasattr(gemviz.model, name) for name in gemviz.model.__all__)
