"""Tables of the kinds that people open: sorted, with words and gaps, or with a label in doubt."""

import numpy as np
import pandas as pd


def shop(rows=150, seed=0):
    """Three classes, a column of words, and gaps among both the words and the numbers."""
    rng = np.random.default_rng(seed)
    y = rng.integers(3, size=rows)
    frame = pd.DataFrame(
        {
            "spend": (rng.normal(size=rows) + 4 * y).round(3),
            "visits": (rng.normal(size=rows) + 3 * (y == 1)).round(3),
            "plan": np.array(["free", "basic", "full"])[(y + (rng.random(rows) < 0.2)) % 3],
            "class": np.array(["leave", "pause", "stay"])[y],
        }
    )
    frame.loc[3::29, "spend"] = np.nan
    frame.loc[5::31, "plan"] = None
    return frame


def sorted_plane(rows=90):
    """Two features, and two classes of which one comes first."""
    y = np.arange(rows) >= rows // 2
    u, v = (np.random.default_rng(1).normal(size=(2, rows)) + 3 * y).round(4)
    return pd.DataFrame({"u": u, "v": v, "class": np.where(y, "late", "early")})


def passengers(rows=90):
    """Either `Survived` or `Port` could be the label."""
    rng = np.random.default_rng(2)
    survived = rng.integers(2, size=rows)
    return pd.DataFrame(
        {
            "Survived": survived,
            "Age": (rng.normal(45, 8, rows) - 15 * survived).round(1),
            "Fare": rng.gamma(3, 4, rows).round(2),
            "Port": rng.choice(["C", "Q", "S"], rows),
        }
    )


def drifting(rows=600):
    """The rule turns by a right angle down the table."""
    u, v = np.random.default_rng(3).normal(size=(2, rows)).round(5)
    angle = np.linspace(0, np.pi / 2, rows)
    y = u * np.cos(angle) + v * np.sin(angle) > 0
    return pd.DataFrame({"u": u, "v": v, "class": np.where(y, "up", "down")})


def patients(rows=900, seed=4):
    """Two measurements of two classes that overlap a little."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.4
    u, v = (rng.normal(size=(2, rows)) + 2 * y).round(5)
    return pd.DataFrame({"u": u, "v": v, "class": np.where(y, "sick", "well")})


def scored(rows=900):
    """Another model's probability of being sick."""
    frame = patients(rows)
    chance = 1 / (1 + np.exp(4 - 2 * (frame["u"] + frame["v"])))
    return pd.DataFrame({"p": chance.round(7), "class": frame["class"]})


def wards(rows=600):
    """Each of 30 wards has one class, so `ward` may make groups."""
    rng = np.random.default_rng(5)
    ward = rng.integers(30, size=rows)
    u, v = (rng.normal(size=(2, rows)) + 2 * (ward % 2)).round(5)
    names, classes = [f"w{each}" for each in ward], np.where(ward % 2, "sick", "well")
    return pd.DataFrame({"ward": names, "u": u, "v": v, "class": classes})


def written(frame, path, **options):
    frame.to_csv(path, index=False, **options)
    return path
