"""Records what release 0.1.0 gives. Never record from later code to make a test pass.

To pin more, add a case, copy this folder into a checkout of the release, and record there:

    git worktree add --detach ../release dbac908
    cp -r tests/release ../release/tests/
    (cd ../release && python -m tests.release.record commands interface)
    cp ../release/tests/release/recorded/*.json tests/release/recorded/

The third part, `documents`, needs the `opening.py` that fits the release: the first in that file's
history. The documents themselves were saved by the release, and are never saved again.
"""

import json
import subprocess
import sys
from pathlib import Path

import gemviz
from tests.release import commands, interface
from tests.release.comparing import HERE, plain

RELEASE = "dbac908"


def of_commands():
    return {
        **{f"json: {line}": commands.json_of(line) for line in commands.JSON},
        **{f"csv: {line}": commands.output_of(line) for line in commands.CSV},
        **{f"numbers: {line}": commands.numbers_of(line) for line in commands.PLANS},
        **{f"exit: {line}": commands.run(line)[0] for line in commands.FAILURES},
    }


def of_interface():
    return {
        "gemviz": gemviz.__all__,
        "gemviz.model": gemviz.model.__all__,
        "signatures": {name: interface.signature_of(name) for name in interface.callables()},
        **{f"call: {name}": call() for name, call in interface.CALLS.items()},
    }


def of_documents():
    from tests.release.opening import opened

    found = {path.name: opened(path) for path in sorted(HERE.glob("documents/*.gemviz"))}
    return {name: {key: found[name][key] for key in ("fit", "tcm", "runs")} for name in found}


def compact(value):
    rounded = json.loads(json.dumps(plain(value)), parse_float=lambda x: float(f"{float(x):.12g}"))
    return json.dumps(rounded, separators=(",", ":"))


def record(parts):
    package = Path(gemviz.__file__).parent
    if subprocess.run(["git", "diff", "--quiet", RELEASE, "--", "."], cwd=package).returncode:
        sys.exit(f"{package} is not the code of the release, {RELEASE}.")
    makers = {"commands": of_commands, "interface": of_interface, "documents": of_documents}
    for part in parts or makers:
        lines = [f"{json.dumps(key)}:{compact(value)}" for key, value in makers[part]().items()]
        text = "{\n" + ",\n".join(lines) + "\n}\n"
        (HERE / "recorded" / f"{part}.json").write_text(text, "utf-8")


if __name__ == "__main__":
    record(sys.argv[1:])
