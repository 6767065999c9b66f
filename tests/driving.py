"""Helpers for driving the state without an event loop."""

from gemviz.model.mechanisms import MECHANISMS, Population


def completed(work):
    """Run a job's generator to its end, and return its result."""
    while True:
        try:
            next(work)
        except StopIteration as end:
            return end.value


def generate(workspace, mechanism, n, k, noise=0.0, seed=0):
    workspace.loader.generate(Population(MECHANISMS[mechanism], noise), n, seed)
    workspace.document.set_k(k)
    workspace.jobs.finish()
