"""Helpers for driving the state without an event loop."""

from dataclasses import replace

from gemviz.files.tables.labels import guessed_dataset
from gemviz.model.data.dataset import Dataset, generated
from gemviz.model.data.population import Population
from gemviz.model.data.preparation import Preparation
from gemviz.model.data.prepared import Prepared
from gemviz.model.validation.mechanisms import MECHANISMS
from gemviz.state.document.document import History
from gemviz.state.document.edits import Replace


def generate(workspace, mechanism, n, k, noise=0.0, seed=0):
    workspace.loader.generate(Population(MECHANISMS[mechanism], noise), n, seed)
    workspace.document.set_k(k)
    workspace.jobs.finish()


def open_rings(workspace):
    """Start on points whose fit at k = 18 has ellipses, a disc and some hatching."""
    workspace.document.change(k=18)
    points = generated(Population(MECHANISMS["rings"]), n=400, seed=3)
    workspace.document.edit("Open", Replace(Prepared(replace(points, title="Rings"))))
    workspace.document.history = History()


def open_points(workspace, X, y, **names):
    workspace.document.edit("Open", Replace(Prepared(Dataset(X, y, **names))))


def prepared(table, **preparation):
    """Take a table's guessed label and, unless told otherwise, its first two features."""
    dataset = guessed_dataset(table)
    return Prepared(dataset, Preparation(**{"features": dataset.measured[:2]} | preparation))


def class_counts(table, column):
    """Count the rows of each class in a column, in sorted order."""
    classes = table.columns[column].classes
    return {name: int((classes.of_row == at).sum()) for at, name in enumerate(classes.names)}
