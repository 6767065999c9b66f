"""Monte Carlo and cross-validation from Python, on any executor."""

import os
import signal
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np
import pytest

import gemviz
from gemviz.model.data.population import Population
from gemviz.model.validation.experiment import Experiment
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.model.validation.sources import IntervalSource
from gemviz.model.validation.trials import TrialRun

X, Y = Population(MECHANISMS["trio"]).draw(90, np.random.default_rng(0))


class Killing(Executor):
    """Kills a worker of the cluster while the sixth task is on its way."""

    def __init__(self, client):
        self._client, self._executor, self.submitted = client, client.get_executor(), 0

    def submit(self, *task):
        future = self._executor.submit(*task)
        self.submitted += 1
        if self.submitted == 6:
            os.kill(min(self._client.run(os.getpid).values()), signal.SIGTERM)
        return future


@pytest.mark.slow
@pytest.mark.thorough
def test_a_dask_cluster_gives_the_same_numbers_though_a_worker_is_killed():
    from distributed import Client

    def both(executor):
        return (
            gemviz.validate(X, Y, 4, trials=60, executor=executor),
            gemviz.cross_validate(X, Y, [3, 6], method="hold-out", executor=executor),
        )

    with ThreadPoolExecutor(1) as thread:
        expected = both(thread)
    assert (len(expected[0]["real_errors"]), expected[1]["method"]) == (60, "hold-out")
    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with Client(n_workers=2, threads_per_worker=1, **local) as client:
        assert both(killing := Killing(client)) == expected
    assert killing.submitted > 6


def test_a_large_cluster_is_kept_busy():
    class Cluster(Executor):
        """Finishes all that it was given, each time it is asked to."""

        def __init__(self):
            self.waiting = []

        def submit(self, function, *arguments):
            self.waiting.append((future := Future(), (function(*arguments)[0], 1.0)))
            return future

    cluster, most = Cluster(), 0
    run = TrialRun(Experiment(IntervalSource(5), 2), 1500, cluster)
    while not run.done:
        run.poll(0)
        most = max(most, len(cluster.waiting))
        while cluster.waiting:
            Future.set_result(*cluster.waiting.pop())
    assert most > 256


def test_wrong_arguments_raise_value_errors():
    with pytest.raises(ValueError, match="k must be from 1 to 89"):
        gemviz.validate(X, Y, 90)
    with pytest.raises(ValueError, match="source must be one of"):
        gemviz.validate(X, Y, 4, source="thin air")
    with pytest.raises(ValueError, match="go in ks"):
        gemviz.cross_validate(X, Y, [3], risk=0.1)
