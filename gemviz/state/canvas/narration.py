"""GEM's steps and answers in plain words."""

from gemviz.files.tables.wording import counted
from gemviz.model.arrays import Floats, Mask
from gemviz.model.gem.classifier import UNKNOWN, GemFit
from gemviz.model.gem.ladders import LADDERS
from gemviz.model.gem.region import Region
from gemviz.state.canvas.scene import Scene
from gemviz.state.points import Labelling, Points

# What each ladder's top rung is called in the plane, and what that means.
LADDER_WORDS = {
    "ellipsoids": ("Ellipses", "Ellipses at any angle, as in the paper."),
    "axis-aligned": ("Upright ellipses", "Ellipses whose axes run along those of the plot."),
    "spheres": ("Discs", "Discs with any centre, and half-planes."),
    "balls": ("Centred discs", "Discs centred on the point that they grow from."),
}


def opening_caption(points: Points) -> str:
    return (
        f"GEM starts at the starred point, of {points.class_title(int(points.y[0]))}. "
        "A region will grow from it until points of the other class stop it."
    )


def region_caption(fit: GemFit, index: int, used_before: int, used_after: int) -> str:
    """Explain region `index`, given the size of Q before and after it."""
    region = fit.regions[index]
    start = f"Region {index + 1}: {_a_shape(region)}"
    if not region.active:
        return f"{start}, because no point of the other class is left to stop it."
    if region.step != LADDERS[fit.ladder].top.step:
        left = fit.k - used_before
        simpler = "" if region.shape == "disc" else " (a disc of endless size)"
        verb = "is" if left == 1 else "are"
        return f"{start}{simpler}, because only {left} of k = {fit.k} support points {verb} left."
    return (
        f"{start}, stopped by {counted(len(region.active), 'point')} of the other class. "
        f"That makes {used_after} of k = {fit.k} support points."
    )


def closing_remark(fit: GemFit) -> str:
    if fit.complete:
        return "Every place now has an answer, so GEM stops."
    return "That uses up k, so GEM stops. What is not covered stays unknown."


def region_in_words(region: Mask, classes: Labelling) -> str:
    """Describe one of TCM's predictions."""
    titles = [title for title, kept in zip(classes.titles, region, strict=True) if kept]
    if not titles:
        return "Empty: no label is plausible"
    return ("One label: " if len(titles) == 1 else "Uncertain: ") + " or ".join(titles)


def readout(scene: Scene, place: Floats, index: int) -> str:
    """Say what is predicted at `place`, where region `index` answers."""
    x_name, y_name = scene.points.axis_names
    where = f"{x_name} = {place[0]:.5g}, {y_name} = {place[1]:.5g}"
    if scene.tcm_map:
        p_values = scene.tcm_map.p_values(place[None])[0]
        return f"{where}:  {region_in_words(p_values > scene.tcm_map.delta, scene.labelling)}"
    if scene.fit is None:
        return where
    if index == UNKNOWN:
        return f"{where}:  unknown, because no region covers this place"
    region = scene.regions[index]
    answer = scene.points.class_title(region.label)
    return f"{where}:  {answer}, decided by region {index + 1}, {_a_shape(region)}"


def _a_shape(region: Region) -> str:
    article = {"whole plane": "the", "ellipse": "an"}.get(region.shape, "a")
    return f"{article} {region.shape}"
