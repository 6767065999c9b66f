"""The number of worker processes, for the code that starts them and the code that feeds them."""

import os

# Each worker holds its own numpy and scipy, and more of them would gain little on short runs.
MAX_WORKERS = 8


def worker_count() -> int:
    # taskset, a batch scheduler or a container may allow fewer processors than the machine has.
    if hasattr(os, "sched_getaffinity"):
        return min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    return min(os.cpu_count() or 1, MAX_WORKERS)
