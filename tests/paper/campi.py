"""The figures of Tables 2 to 10 in M. C. Campi, Classification with Guaranteed Probability of
Error (2010), and the way to the data behind them."""

import os
from pathlib import Path
from typing import NamedTuple

import numpy as np

NEEDS_DATA = "set GEMVIZ_SHARED_DATA to a folder that holds campi2010/ (see docs/results.md)"
METHODS = ("GEM", "NNC", "SVM, C = ∞", "SVM, finite C", "SCM c", "SCM d")


class PaperTable(NamedTuple):
    """One of Tables 2 to 9. `comparison` is its row of Table 10, in the order of METHODS."""

    number: int
    title: str
    file: str
    ks: tuple[int, ...]
    errors: tuple[int, ...]
    unknown: tuple[int, ...]
    correct: tuple[int, ...]
    comparison: tuple[float, ...] = ()

    def load(self):
        """Return X and y, or None if the data are not at hand."""
        folder = os.environ.get("GEMVIZ_SHARED_DATA")
        path = Path(folder or "") / "campi2010" / self.file
        if not (folder and path.is_file()):
            return None
        rows = np.loadtxt(path, delimiter=",", skiprows=1)
        return rows[:, :-1], rows[:, -1].astype(int)


TABLES = (
    PaperTable(
        2,
        "Glass",
        "glass.csv",
        ks=(3, 9, 10, 20, 30, 40, 44),
        errors=(3, 8, 10, 16, 26, 47, 48),
        unknown=(127, 103, 113, 75, 35, 1, 0),
        correct=(30, 49, 37, 69, 99, 112, 112),
        comparison=(48.2, 36, 42, 34, 35, 36),
    ),
    PaperTable(
        3,
        "Iris setosa",
        "iris_setosa.csv",
        ks=(2, 3, 4),
        errors=(2, 3, 3),
        unknown=(5, 4, 0),
        correct=(133, 133, 137),
    ),
    PaperTable(
        4,
        "Iris versicolor against virginica",
        "iris_versicolor_virginica.csv",
        ks=(3, 4, 5, 6, 10),
        errors=(1, 3, 5, 6, 8),
        unknown=(73, 64, 7, 4, 0),
        correct=(16, 23, 78, 80, 82),
    ),
    PaperTable(
        5,
        "BreastW",
        "breastw.csv",
        ks=(5, 10, 15, 20, 25, 30, 35),
        errors=(5, 12, 20, 25, 26, 29, 31),
        unknown=(378, 347, 148, 106, 49, 16, 0),
        correct=(297, 321, 512, 549, 605, 635, 649),
        comparison=(31.1, 29, 27, 19, 18, 16),
    ),
    PaperTable(
        6,
        "Haberman",
        "haberman.csv",
        ks=(10, 20, 40, 60, 80, 90, 100),
        errors=(12, 24, 41, 59, 85, 95, 101),
        unknown=(252, 217, 159, 105, 39, 15, 0),
        correct=(26, 49, 90, 126, 166, 180, 189),
        comparison=(103.6, 107, 111, 71, 71, 93),
    ),
    PaperTable(
        7,
        "Pima",
        "pima.csv",
        ks=(10, 30, 50, 100, 150, 200, 250),
        errors=(9, 28, 49, 114, 158, 209, 241),
        unknown=(724, 657, 601, 402, 244, 92, 0),
        correct=(27, 75, 110, 244, 358, 459, 519),
        comparison=(243.5, 247, 243, 203, 189, 206),
    ),
    PaperTable(
        8,
        "Bupa",
        "bupa.csv",
        ks=(10, 15, 30, 50, 90, 120, 135),
        errors=(11, 16, 31, 50, 89, 122, 129),
        unknown=(308, 303, 255, 203, 104, 15, 0),
        correct=(21, 21, 54, 87, 147, 203, 211),
        comparison=(130.9, 124, 121, 107, 109, 106),
    ),
    PaperTable(
        9,
        "Credit",
        "credit.csv",
        ks=(10, 30, 50, 80, 100, 135, 150),
        errors=(12, 39, 66, 100, 117, 153, 153),
        unknown=(597, 445, 339, 199, 138, 13, 0),
        correct=(35, 166, 245, 351, 395, 484, 497),
        comparison=(153.7, 214, 205, 190, 198, 195),
    ),
)
PIMA = next(table for table in TABLES if table.title == "Pima")
