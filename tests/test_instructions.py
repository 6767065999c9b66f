"""What we tell people to install and type holds on their machines too."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def shell_blocks(page):
    text = page.read_text("utf-8")
    return re.findall(r"^```(?:sh|console)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def test_no_example_chains_commands_in_a_way_that_powershell_5_lacks():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    blocks = [block for page in pages for block in shell_blocks(page)]
    assert blocks
    assert [block for block in blocks if "&&" in block or "||" in block] == []


def test_ci_runs_the_test_command_of_the_readme():
    (command,) = [block for block in shell_blocks(ROOT / "README.md") if "pytest" in block]
    assert command in (ROOT / ".ci" / "run").read_text("utf-8")
