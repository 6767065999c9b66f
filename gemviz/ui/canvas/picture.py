"""Draws a scene, with its axes and legend. It knows nothing of the mouse."""

from functools import partial

from gemviz.state.canvas.scene import Scene
from gemviz.state.canvas.view import Sight
from gemviz.state.points import Points
from gemviz.ui.canvas.caption import Caption, HintLayer
from gemviz.ui.canvas.colouring import tcm_colours, wrong_colours
from gemviz.ui.canvas.field_layer import FieldLayer
from gemviz.ui.canvas.key import key_of
from gemviz.ui.canvas.marks_layer import MarksLayer
from gemviz.ui.canvas.points_layer import PointsLayer
from gemviz.ui.canvas.regions_layer import RegionsLayer
from gemviz.ui.plots.layer import frame_of
from gemviz.ui.plots.legend import Legend
from gemviz.ui.plots.plot import Plot

PAIRED_LEGEND_WIDTH = 124


class Picture(Plot):
    def __init__(self) -> None:
        super().__init__("Points and regions", "")
        self.setToolTip("")
        self.shown = Scene(Points())
        self.paired = False
        self._sight = Sight.of(self.shown.points)
        self.regions = RegionsLayer(self.box)
        self.shading = FieldLayer(self.box, depth=-15, cell_sizes=(6, 1))
        self.tcm_map = FieldLayer(self.box, depth=-25, cell_sizes=(12, 4, 2))
        self.points = PointsLayer(self.box)
        self.marks = MarksLayer(self.box)
        self.hint = HintLayer(self.box)
        self.caption = Caption()
        self.grid.addItem(self.caption, 0, 0, 1, 3)
        self.legend = Legend(column=True)
        self.grid.addItem(self.legend, 1, 2)
        self.box.sigResized.connect(lambda _box: self.show_sight(self._sight))
        self.restyle()

    @property
    def busy(self) -> bool:
        """Whether the picture is still being refined."""
        return self.regions.busy or self.shading.busy or self.tcm_map.busy

    def restyle(self) -> None:
        super().restyle()
        for layer in (self.regions, self.points, self.marks, self.hint):
            layer.restyle(self.theme)
        self.show_scene(self.shown)

    def show_scene(self, scene: Scene) -> None:
        if scene.wrong_chance is not self.shown.wrong_chance:
            self.shading.forget()
        self.shown = scene
        self.regions.show_regions(scene.regions if scene.fit or scene.regions else None)
        self.shading.show_field(scene.wrong_chance, partial(wrong_colours, theme=self.theme))
        p_values, delta = scene.tcm_map or (None, 0.0)
        self.tcm_map.show_field(p_values, partial(tcm_colours, delta=delta, theme=self.theme))
        self.points.show_points(scene.points, scene.labelling.of_row, scene.faded)
        self.marks.show_scene(scene)
        self.hint.show_text(scene.hint)
        self.caption.show_text(scene.caption, self.theme)
        self.name_axes(*scene.points.axis_names)
        # Equal legends leave equal room, and so equal scales, to two pictures side by side.
        self.legend.fix_width(PAIRED_LEGEND_WIDTH * self.theme.scale if self.paired else None)
        self.legend.show_entries(key_of(scene, self.theme), self.theme)

    def show_sight(self, sight: Sight) -> None:
        self._sight = sight
        size = frame_of(self.box)
        frame = sight.frame(size.width, size.height)
        self.box.setRange(xRange=frame[0:2], yRange=frame[2:4], padding=0)
