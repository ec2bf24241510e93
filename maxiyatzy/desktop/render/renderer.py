"""Renders the scene layers at the selected quality level.

Low (`cached_pipeline.py`) caches the static layer with baked shadows. Medium (`pbr_pipeline.py`) caches it without the
sky and the shadows, which it renders every frame. High (`bloom.py`) adds bloom, sun shafts and dice reflections in the
bubble.
"""

from typing import Protocol

from maxiyatzy.desktop.platform.window import Window
from maxiyatzy.desktop.render.cached_pipeline import CachedPipeline
from maxiyatzy.desktop.render.layers import SceneLayers

QUALITY_LEVELS = ("low", "medium", "high")
_OVERLAY_SORT = 10


class _RenderPipeline(Protocol):
    """A strategy for rendering the static and dynamic layers."""

    @property
    def has_rendered(self) -> bool: ...
    @property
    def is_complete(self) -> bool: ...
    def invalidate_static_layer(self) -> None: ...
    def prepare_frame(self, has_fast_motion: bool) -> None: ...
    def release_resources(self) -> None: ...


class Renderer:
    """Renders the overlay, and owns the pipeline that renders the other layers at the current quality level."""

    def __init__(self, window: Window, layers: SceneLayers, quality_level: str) -> None:
        self._window = window
        self._layers = layers
        overlay_region = window.output.make_display_region()
        overlay_region.set_sort(_OVERLAY_SORT)
        overlay_region.set_camera(layers.view.create_camera(layers.overlay))
        self._deferred_nodes = list(layers.deferred_nodes)
        for node in self._deferred_nodes:
            node.hide()
        self.level = quality_level
        self.resolution_scale = 1.0
        self._pipeline = self._create_pipeline()

    @property
    def has_rendered(self) -> bool:
        """Whether at least one frame has been rendered, even at preview quality."""
        return self._pipeline.has_rendered

    @property
    def is_complete(self) -> bool:
        """Whether a full-quality frame has been rendered since the static layer or the lighting last changed."""
        return self._pipeline.is_complete and not self._deferred_nodes

    @property
    def has_shadow_map(self) -> bool:
        """Whether the dice's shadows on the lawn come from a shadow map."""
        return self.level != "low"

    def set_quality(self, quality_level: str, resolution_scale: float) -> None:
        """Render at `quality_level`, with the scene's width and height at `resolution_scale` times the window's.

        The overlay, and all of Low quality, are always rendered at the window's resolution.
        """
        if (quality_level, resolution_scale) != (self.level, self.resolution_scale):
            self._pipeline.release_resources()
            self.level = quality_level
            self.resolution_scale = resolution_scale
            self._pipeline = self._create_pipeline()

    def invalidate_static_layer(self) -> None:
        """Re-render the static layer in the next frame. Call this after a window resize or a layout change."""
        self._pipeline.invalidate_static_layer()

    def prepare_frame(self, has_fast_motion: bool = False) -> None:
        """Prepare the next frame. `has_fast_motion` defers non-urgent rendering, to keep the frame rate steady."""
        self._pipeline.prepare_frame(has_fast_motion)
        if self._deferred_nodes and self.has_rendered:
            self._deferred_nodes.pop().show()

    def _create_pipeline(self) -> _RenderPipeline:
        for layer in (self._layers.static, self._layers.dynamic):
            layer.set_shader_input("under_pbr", float(self.level != "low"))
        if self.level == "low":
            return CachedPipeline(self._window, self._layers)
        from maxiyatzy.desktop.render.pbr_pipeline import PbrPipeline  # importing simplepbr takes 0.1 s

        return PbrPipeline(self._window, self._layers, self.level == "high", self.resolution_scale)
