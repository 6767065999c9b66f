"""Checks the Linux bundle from outside, with no Python on its path. It needs Xvfb and xdotool.

python tests/stress/bundled.py dist/gemviz
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path

import numpy as np
from arro3.io import infer_csv_schema, read_csv, write_parquet

ROOT = Path(__file__).resolve().parents[2]
BUNDLE = Path(sys.argv[1]).resolve()
PROGRAM = BUNDLE / "gemviz"
MAX_SECONDS = 180


def environment(**more: str) -> dict[str, str]:
    return {"HOME": str(Path.cwd()), "PATH": str(Path("bin").resolve()), "LANG": "C.UTF-8", **more}


def gemviz(line: str, **variables: str) -> str:
    """Run a command that must succeed, and return what it prints."""
    done = subprocess.run(
        [PROGRAM, *line.split()],
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=MAX_SECONDS,
    )
    assert done.returncode == 0, (line, done.stderr)
    assert "Traceback" not in done.stderr, (line, done.stderr)
    return done.stdout


def libraries_loaded_by(line: str) -> list[str]:
    """Run a command, and return the loader's log of each of its processes."""
    with tempfile.TemporaryDirectory() as folder:
        gemviz(line, LD_DEBUG="files", LD_DEBUG_OUTPUT=f"{folder}/log")
        return [log.read_text() for log in Path(folder).iterdir()]


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"Waited in vain for {what}."
        time.sleep(0.2)


def check_assets() -> None:
    for folder in ("assets", "sample_data"):
        for path in (ROOT / folder).rglob("*.*"):
            copy = BUNDLE / "_internal" / path.relative_to(ROOT)
            assert copy.read_bytes() == path.read_bytes(), path


def check_tables() -> None:
    schema = infer_csv_schema("penguins.csv", has_header=True)
    write_parquet(read_csv("penguins.csv", schema, has_header=True), "penguins.parquet")
    Path("cities.csv").write_text("ширина,высота,город\n" + "1.5,2,Москва\n3,4,Тверь\n", "cp1251")
    Path("sparse.libsvm").write_text("1 1:0.5 2:1.5\n-1 1:2.5 2:0.5\n")
    assert "Chinstrap" in gemviz("inspect penguins.csv")
    assert "Chinstrap" in gemviz("inspect penguins.parquet")
    assert "Москва" in gemviz("inspect cities.csv")
    assert json.loads(gemviz("inspect sparse.libsvm --json"))["rows"] == 2


def check_models() -> None:
    assert "95% confidence" in gemviz("fit penguins.csv -o model.json --report report.pdf")
    assert Path("report.pdf").read_bytes().startswith(b"%PDF")
    assert "Gentoo" in gemviz("predict model.json penguins.csv")
    assert json.loads(gemviz("tcm iris.csv --json"))
    assert "k = " in gemviz("plan -n 1000 --risk 0.05")


def check_four_features_through_cvxpy() -> None:
    # One class surrounds the other. Flat regions would be found without cvxpy.
    points = np.random.default_rng(0).normal(size=(200, 4))
    rows = (f"{','.join(map(str, x))},{'inner' if x @ x < 3 else 'outer'}\n" for x in points)
    Path("ball.csv").write_text("a,b,c,d,label\n" + "".join(rows))
    (log,) = libraries_loaded_by("fit ball.csv --method gem -k 60 -o gem.json")
    assert "clarabel" in log
    assert "inner" in gemviz("predict gem.json ball.csv")


def check_workers() -> None:
    for line in (
        "validate --mechanism square -n 200 -k 5 --trials 200",
        "crossval iris.csv -k 10 --compare",
    ):
        logs = libraries_loaded_by(line)
        assert sum("_multiarray_umath" in log for log in logs) > 1, f"No worker ran for: {line}"


def check_exports() -> None:
    for arguments, name, sign in (
        ("rings.csv -k 18", "figure.png", b"\x89PNG"),
        ("rings.csv -k 18 --plot law", "figure.svg", b"<svg"),
        ("rings.csv -k 4 --animation construction --size 640x400", "film.gif", b"GIF89a"),
        ("rings.csv -k 18", "page.html", b"<script"),
        ("law.gemviz", "lesson.html", b"<script"),
    ):
        gemviz(f"render {arguments} -o {name}")
        assert sign in Path(name).read_bytes(), name


@contextmanager
def screen() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


def has_worker(process: int) -> bool:
    with suppress(FileNotFoundError, ProcessLookupError):
        for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
            if b"--multiprocessing-fork" in Path(f"/proc/{child}/cmdline").read_bytes():
                return "_multiarray_umath" in Path(f"/proc/{child}/maps").read_text()
    return False


def use_window(display: str, process: int) -> None:
    """Confirm the table's columns, start trials, and quit."""

    def xdotool(*words: str) -> list[str]:
        variables = {**os.environ, "DISPLAY": display}
        command = ["xdotool", *words]
        done = subprocess.run(
            command, env=variables, capture_output=True, text=True, timeout=MAX_SECONDS
        )
        return done.stdout.split()

    def titled(title: str) -> list[str]:
        return xdotool("search", "--onlyvisible", "--name", f"^{title}")

    def focus(title: str) -> None:
        wait_until(lambda: titled(title), f"the window '{title}'")
        xdotool("windowfocus", "--sync", titled(title)[0])

    def confirm() -> bool:
        xdotool("key", "Return", "sleep", "0.5")
        return not titled("Columns")

    focus("Columns of points.csv")
    # Return does nothing until the preview is ready.
    wait_until(confirm, "the columns to be confirmed")
    focus("points.csv")
    xdotool("key", "ctrl+r")
    wait_until(lambda: has_worker(process), "a worker")
    xdotool("key", "ctrl+q")


def check_window() -> None:
    shutil.copy("rings.csv", "points.csv")
    with screen() as display, Path("errors.txt").open("w") as errors:
        variables = environment(DISPLAY=display)
        with subprocess.Popen([PROGRAM, "points.csv"], env=variables, stderr=errors) as window:
            try:
                use_window(display, window.pid)
                assert window.wait(MAX_SECONDS) == 0
            finally:
                window.kill()
    printed = Path("errors.txt").read_text()
    assert "Traceback" not in printed, printed


with tempfile.TemporaryDirectory() as home, chdir(home):
    # gemviz asks ldd whether Qt has its libraries. No other program is on the path.
    Path("bin").mkdir()
    Path("bin/ldd").symlink_to(shutil.which("ldd"))
    for table in ("iris.csv", "penguins.csv", "rings.csv"):
        shutil.copy(ROOT / "sample_data" / table, table)
    shutil.copy(ROOT / "assets" / "lessons" / "law.gemviz", "law.gemviz")
    for check in (
        check_assets,
        check_tables,
        check_models,
        check_four_features_through_cvxpy,
        check_workers,
        check_exports,
        check_window,
    ):
        print(check.__name__, flush=True)
        check()
    print(f"{gemviz('--version').strip()} works as a bundle.")
