import pytest

from gemviz.model.work import in_thread
from gemviz.state.jobs import Jobs


def recording(log, name, steps=3):
    try:
        for step in range(steps):
            yield step / steps
        log.append(f"{name} done")
    except GeneratorExit:
        log.append(f"{name} closed")


def test_a_new_job_replaces_its_owners_old_one():
    jobs, log = Jobs(), []
    jobs.start("owner", "", recording(log, "old"))
    jobs.start("other", "", recording(log, "other"))
    jobs.advance(0)
    jobs.start("owner", "", recording(log, "new"))
    jobs.finish()
    assert sorted(log) == ["new done", "old closed", "other done"]


def test_cancel_tells_the_owner():
    jobs, log = Jobs(), []
    jobs.start("owner", "", recording(log, "job"), on_cancel=lambda: log.append("told"))
    jobs.advance(0)
    jobs.cancel(jobs.running[0])
    assert (log, jobs.running) == (["job closed", "told"], [])


def test_a_job_may_start_its_successor():
    jobs, log = Jobs(), []

    def first():
        yield 0
        jobs.start("owner", "", recording(log, "second"))
        yield 0.5
        log.append("first went on")

    jobs.start("owner", "", first())
    jobs.finish()
    assert log == ["second done"]


def test_a_threads_error_reaches_the_caller_and_ends_the_job():
    jobs = Jobs()
    jobs.start("owner", "", in_thread(lambda: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        jobs.finish()
    assert not jobs.running
