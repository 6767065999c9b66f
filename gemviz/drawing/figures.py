"""What can be asked of an exported figure."""

from dataclasses import dataclass
from typing import NamedTuple

from gemviz.drawing.charts.online import RUN_CHARTS, RunChart
from gemviz.errors import FigureError

FORMATS = ("png", "svg", "pdf", "gif")
SHORTEST_SIDE = 240
LONGEST_SIDE = 8000
LONGEST_GIF_SIDE = 2000
MAX_ELONGATION = 4


class Subject(NamedTuple):
    """Something to export. `name` is for the command line and for file names."""

    name: str
    title: str
    animated: bool = False

    @property
    def formats(self) -> tuple[str, ...]:
        if self.animated:
            return ("gif",)
        return tuple(name for name in FORMATS if name != "gif")


CANVAS = Subject("canvas", "Canvas")
LAW = Subject("law", "Law of the error")
TRADEOFF = Subject("tradeoff", "Error bound and no answer against k")
CLASSES = Subject("classes", "Each class's error against its bound")
BAND = Subject("band", "TCM: values in their prediction band")
STRANGENESS = Subject("strangeness", "TCM: where the p-values come from")
SVM_BOUND = Subject("svm-bound", "TCM: an SVM's bound against δ")
CONSTRUCTION = Subject("construction", "Animation: the construction", animated=True)
SWEEP = Subject("sweep", "Animation: the k sweep", animated=True)
LEAVE_ONE_OUT = Subject("leave-one-out", "Animation: leave one out", animated=True)
REPLAY = Subject("replay", "Animation: TCM's replay", animated=True)
HISTOGRAM = Subject("histogram", "Animation: the growing histogram", animated=True)


def subject_of(chart: RunChart) -> Subject:
    return Subject(chart.name, f"TCM: {chart.title[0].lower()}{chart.title[1:]}")


TCM_CHARTS = (STRANGENESS, *map(subject_of, RUN_CHARTS), SVM_BOUND)
PLOTS = (CANVAS, LAW, TRADEOFF, CLASSES, *TCM_CHARTS)
ANIMATIONS = (CONSTRUCTION, SWEEP, REPLAY, HISTOGRAM, LEAVE_ONE_OUT)

# For each shape of slide, the size of a still figure and that of an animation.
PRESETS = {"16:9": ((1920, 1080), (1280, 720)), "4:3": ((1600, 1200), (960, 720))}


def usual_size(subject: Subject, *, two_canvases: bool = False) -> tuple[int, int]:
    if subject == CANVAS and two_canvases:
        return 2700, 1000
    return (960, 640) if subject.animated else (1800, 1200)


def preset_size(preset: str, subject: Subject) -> tuple[int, int]:
    still, animation = PRESETS[preset]
    return animation if subject.animated else still


@dataclass(frozen=True)
class FigureOptions:
    """What to export, in which format and at which size.

    `width` and `height` are in pixels, or for a PDF in points.

    The caption is all the words above and under the plots. Without it, the caveats' titles stay.

    Raises:
        FigureError: If the format or the size does not suit the subject.
    """

    subject: Subject
    format: str
    width: int
    height: int
    dark: bool = False
    caption: bool = True
    legend: bool = True

    def __post_init__(self) -> None:
        if self.format not in self.subject.formats:
            formats = ", ".join(self.subject.formats).upper()
            raise FigureError(
                f"'{self.subject.name}' exports as {formats}, not as {self.format.upper()}."
            )
        short, long = sorted((self.width, self.height))
        longest = LONGEST_GIF_SIDE if self.subject.animated else LONGEST_SIDE
        got = f"got {self.width} × {self.height}"
        if short < SHORTEST_SIDE or long > longest:
            raise FigureError(
                f"Each side of the {self.format.upper()} must be from {SHORTEST_SIDE} to "
                f"{longest}, {got}."
            )
        if long > MAX_ELONGATION * short:
            raise FigureError(f"One side may be at most {MAX_ELONGATION} times the other, {got}.")
