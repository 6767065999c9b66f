"""Runs a block of trials in the quickest way, and can keep what serves them for another k."""

import pickle
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from threading import Lock
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from gemviz.model.arrays import Floats, Ints
from gemviz.model.data.preparation import Partition
from gemviz.model.methods.batches import MAX_ROWS_IN_BATCH, BatchFits, RegionBatch
from gemviz.model.validation.cells import Answers, Cells, Words
from gemviz.model.validation.cheats import SHIFTED
from gemviz.model.validation.experiment import Experiment, Trial, TrialView, inspect_trial
from gemviz.model.validation.lattices import MAX_POINTS_IN_TILE, lattice_of, unshifted
from gemviz.model.validation.sources import MechanismSource, SmoothedSource
from gemviz.processors import worker_count

# It divides the number of trials that share a lattice.
TRIALS_IN_BATCH = 250
# Fewer trials are as quick one at a time.
FEWEST_IN_BATCH = 12
# A batch cannot be stopped, and beyond this N times k it would take more than about a second.
MAX_WORK_IN_BATCH = 120_000
TRAINED_IN_BLOCK = 8
# The bytes are for all the workers together. A trial of N = 400 and k = 20 takes about 15 kB.
MAX_TRIALS_KEPT = 10_000
MAX_BYTES_KEPT = 200 * 2**20


_Entries = tuple[NDArray[np.int32], Words, NDArray[np.int16]]


def block_size(experiment: Experiment) -> int:
    """Return how many trials are best run and kept together, or 0 if they share nothing."""
    if _fits_in_batches(experiment):
        return TRIALS_IN_BATCH
    if experiment.is_nested:
        return TRAINED_IN_BLOCK if experiment.source.n <= MAX_ROWS_IN_BATCH else 1
    return 0


def block_rows(experiment: Experiment, indices: range, keep: bool) -> Floats:
    """Run trials of one block, and return a row of numbers for each, as `Trials.of` takes them.

    With `keep`, this process holds on to their work for as long as it has room.
    """
    keep = keep and indices.stop <= MAX_TRIALS_KEPT
    is_batch = _fits_in_batches(experiment) and len(indices) >= FEWEST_IN_BATCH
    if not (is_batch or (keep and experiment.is_nested)):
        return np.array([_row_of(inspect_trial(experiment, index)) for index in indices])
    run = replace(experiment, k=1)
    block = _kept.take(run, indices) if keep else None
    block = block or (_Batch(experiment, indices) if is_batch else _Trained(experiment, indices))
    rows = block.rows(experiment)
    if keep:
        _kept.put(run, indices, block)
    return rows


def _fits_in_batches(experiment: Experiment) -> bool:
    """The other cheats make ties, pick a start by k, or answer by more than regions."""
    source = experiment.source
    return (
        isinstance(source, MechanismSource | SmoothedSource)
        and experiment.method.fits_in_batches
        and experiment.cheat in (None, SHIFTED)
        and experiment.is_scored_in_cells
        and experiment.n <= MAX_ROWS_IN_BATCH
        and experiment.n * experiment.k <= MAX_WORK_IN_BATCH
        and source.probe_count(experiment.k) <= MAX_POINTS_IN_TILE
    )


def _row_of(view: TrialView) -> tuple[float, ...]:
    errors = view.ideal_error, view.real_error, view.unknown, *view.class_errors.tolist()
    return (view.complete, view.tied, *errors, *chain(*view.class_counts))


class _Block(Protocol):
    """The work on some trials that serves any k."""

    @property
    def nbytes(self) -> int: ...

    def rows(self, experiment: Experiment) -> Floats: ...


class _Trained:
    """Trials of a nested method, which keep their learner and their errors for every k."""

    def __init__(self, experiment: Experiment, indices: range) -> None:
        self._trials = [Trial(experiment, index) for index in indices]
        self.nbytes = 0

    def rows(self, experiment: Experiment) -> Floats:
        views = [trial.view(experiment) for trial in self._trials]
        # Only a pickle tells how large a learner is. With its rows a trial takes up to thrice that.
        sample = views[0].fit, views[0].X, self._trials[0].errors_by_k
        self.nbytes = self.nbytes or 3 * len(views) * len(pickle.dumps(sample))
        return np.array([_row_of(view) for view in views])


class _Batch:
    """Trials that are fitted and scored side by side, and keep their chains."""

    def __init__(self, experiment: Experiment, indices: range) -> None:
        source = experiment.source
        assert isinstance(source, MechanismSource | SmoothedSource)
        X, y = source.draw_many([experiment.generator(index) for index in indices])
        if experiment.share:
            aside = experiment.aside
            fitted = np.array([Partition.of(*each, aside).rows for each in zip(X, y, strict=True)])
            X = np.take_along_axis(X, fitted[:, :, None], axis=1)
            y = np.take_along_axis(y, fitted, axis=1)
        self._indices = indices
        self._starts = X[:, 0].copy() if experiment.shifted else None
        self._labels = y[:, 1:].astype(np.uint8)
        self._fitter = experiment.method.batch_fitter(X, y)
        self._coverage: _SharedCoverage | None = None

    @property
    def nbytes(self) -> int:
        covered = self._coverage.nbytes if self._coverage else 0
        return self._fitter.nbytes + self._labels.nbytes + covered

    def rows(self, experiment: Experiment) -> Floats:
        fits = self._fitter.fit(experiment.k)
        coverage = self._coverage
        if coverage is None or coverage.probe_count != experiment.probe_count:
            (cells,) = lattice_of(experiment.lattice_key(self._indices[0]))
            coverage = _SharedCoverage(cells, experiment.probe_count, len(self._indices))
        self._coverage = coverage
        answers = coverage.answers(fits, experiment.k, self._as_tested)
        for regions in fits.tail:
            answers.add(self._as_tested(regions, fits))
        errors = answers.tally(self._as_tested(fits.balls, fits)).errors()

        is_label = [self._labels == label for label in range(experiment.source.class_count)]
        class_rows = [np.count_nonzero(marks, axis=1) for marks in is_label]
        support = [np.count_nonzero(marks & fits.support[:, 1:], axis=1) for marks in is_label]
        rows = np.column_stack(
            (fits.complete, np.zeros(len(errors)), errors, *class_rows, *support)
        )
        for sample in np.flatnonzero(fits.doubtful).tolist():
            rows[sample] = _row_of(inspect_trial(experiment, self._indices[sample]))
        return rows

    def _as_tested(self, regions: RegionBatch, fits: BatchFits) -> RegionBatch:
        """Leave out the doubtful samples, and undo any shift of the test points."""
        regions = regions.taken(~fits.doubtful[regions.samples])
        return (
            regions if self._starts is None else unshifted(regions, self._starts[regions.samples])
        )


class _SharedCoverage:
    """The test points that each shared region is first to answer, as a list of its cells.

    For another k, the list is cut or extended.
    """

    def __init__(self, cells: Cells, probe_count: int, sample_count: int) -> None:
        self.probe_count = probe_count
        self._cells = cells
        self._shape = cells.class_count, sample_count, len(cells)
        self._reached_k = 0
        # For each cell of a region: its place in `Answers.given`, its points and the least k.
        self._places = np.empty(0, np.int32)
        self._words: Words = np.empty(0, np.uint64)
        self._least_k = np.empty(0, np.int16)

    @property
    def nbytes(self) -> int:
        return self._places.nbytes + self._words.nbytes + self._least_k.nbytes

    def answers(
        self, fits: BatchFits, k: int, as_tested: Callable[[RegionBatch, BatchFits], RegionBatch]
    ) -> Answers:
        """Return the answers of the shared regions that belong to the fits for this k."""
        given = np.zeros(self._shape, np.uint64)
        # No two regions of a sample have a point in common, so adding their bits joins them.
        np.add.at(given.reshape(-1), self._places, self._words * (self._least_k <= k))
        answers = Answers(self._cells, given)
        entries = [(self._places, self._words, self._least_k)]
        for regions, least_k in fits.shared:
            is_new = (least_k > self._reached_k) & (least_k <= k) & ~fits.doubtful[regions.samples]
            if is_new.any():
                new = as_tested(regions.taken(is_new), fits)
                entries.append(self._entries(new, answers.add(new), least_k[is_new]))
        if len(entries) > 1:
            self._places, self._words, self._least_k = map(
                np.concatenate, zip(*entries, strict=True)
            )
        self._reached_k = max(self._reached_k, k)
        return answers

    def _entries(self, regions: RegionBatch, taken: Words, least_k: Ints) -> _Entries:
        pairs = np.flatnonzero(taken != 0)
        rows, cells = np.divmod(pairs, len(self._cells))
        firsts = np.ravel_multi_index((regions.labels, regions.samples, 0), self._shape)
        places = (firsts[rows] + cells).astype(np.int32)
        return places, taken.take(pairs), least_k.astype(np.int16)[rows]


class _Kept:
    """The blocks that this process keeps, the least recently used first."""

    def __init__(self) -> None:
        self._blocks: OrderedDict[tuple[Experiment, range], tuple[_Block, int]] = OrderedDict()
        self._lock = Lock()
        self.nbytes = 0

    def take(self, run: Experiment, indices: range) -> _Block | None:
        """Take a block out, since another thread may be asked for another k of it meanwhile."""
        with self._lock:
            block, size = self._blocks.pop((run, indices), (None, 0))
            self.nbytes -= size
        return block

    def put(self, run: Experiment, indices: range, block: _Block) -> None:
        """Keep a block in place of other runs'. A run never drops its own, which it needs first."""
        self.take(run, indices)
        size = block.nbytes
        room = MAX_BYTES_KEPT // worker_count() - size
        with self._lock:
            if self.nbytes > room:
                for key in [key for key in self._blocks if key[0] != run]:
                    if self.nbytes > room:
                        self.nbytes -= self._blocks.pop(key)[1]
            if self.nbytes <= room:
                self._blocks[run, indices] = block, size
                self.nbytes += size


_kept = _Kept()
