import multiprocessing
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import BrokenExecutor

import pytest

from gemviz.analysis.workers import Workers

SCRIPT = """
import socket, sys, time
from gemviz.analysis.workers import Workers

print("started", flush=True)
workers = Workers(1)
# The worker holds a connection for as long as it lives.
code = f"import socket, sys; sys.line = socket.create_connection(('127.0.0.1', {sys.argv[1]}))"
workers.submit(exec, code, {}).result()
print("connected", flush=True)
time.sleep(60)
"""


def test_a_worker_skips_the_users_script_and_dies_with_its_parent(tmp_path):
    (tmp_path / "unguarded.py").write_text(SCRIPT)
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        command = [sys.executable, tmp_path / "unguarded.py", str(server.getsockname()[1])]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as parent:
            line, _ = server.accept()
            printed = [parent.stdout.readline().strip() for _ in range(2)]
            parent.kill()
        assert printed == ["started", "connected"]
        with line:
            line.settimeout(30)
            assert line.recv(1) == b""


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_death_among_cancelled_work_fails_the_rest():
    with Workers(1) as workers:
        workers.submit(int).result()
        futures = [workers.submit(time.sleep, 60) for _ in range(8)]
        assert futures[-2].cancel()
        multiprocessing.active_children()[0].kill()
        with pytest.raises(BrokenExecutor):
            futures[-1].result(timeout=20)


SENDING = """
from gemviz.analysis.workers import Workers

for _ in range(3):
    with Workers(2) as workers:
        futures = [workers.submit(bytes, 5_000_000) for _ in range(20)]
        futures[3].result()
        futures[-1].cancel()
    assert all(future.done() for future in futures)
"""


@pytest.mark.slow
def test_a_shutdown_in_the_middle_of_a_result_lets_python_exit_quietly():
    ended = subprocess.run([sys.executable, "-c", SENDING], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize(("allowed", "count"), [(3, 3), (20, 8)])
def test_there_is_a_worker_for_each_processor_allowed(monkeypatch, allowed, count):
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(allowed)), raising=False)
    assert Workers().count == count
