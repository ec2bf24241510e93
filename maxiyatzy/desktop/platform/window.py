"""Panda3D engine configuration and window creation."""

import os
import sys
from collections.abc import Iterable
from functools import cache

from panda3d.core import (
    EventQueue,
    Filename,
    FrameBufferProperties,
    GraphicsEngine,
    GraphicsPipe,
    GraphicsPipeSelection,
    GraphicsWindow,
    InputDevice,
    InputDeviceManager,
    WindowProperties,
    load_prc_file_data,
    unload_prc_file,
)

from maxiyatzy.common.assets import MODELS_DIRECTORY
from maxiyatzy.desktop.platform import window_system
from maxiyatzy.desktop.platform.placement import ScreenRect, choose_placement

TITLE = "Maxi Yatzy"
# NVIDIA's drivers, and Intel's on Windows, provide exactly the requested version, so it must match the shaders.
OPENGL_VERSION = (3, 3)
GLSL_VERSION = OPENGL_VERSION[0] * 100 + OPENGL_VERSION[1] * 10
_SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render", "gdi generic")
_OPENGL_REQUIRED_MESSAGE = (
    f"the game needs OpenGL {OPENGL_VERSION[0]}.{OPENGL_VERSION[1]}. Install or update the graphics driver (on Linux, "
    "libGL and Mesa)"
)
_ENGINE_CONFIG = f"""
gl-version {OPENGL_VERSION[0]} {OPENGL_VERSION[1]}
depth-bits 24
auto-flip 1
textures-power-2 none
driver-generate-mipmaps 0
ime-aware 1
text-encoding utf8
text-use-harfbuzz 1
vfs-case-sensitive 0
model-cache-dir
garbage-collect-states 0
print-pipe-types 0
notify-level-device fatal
notify-level-audio fatal
notify-level-x11display fatal
notify-level-glxdisplay fatal
default-directnotify-level error
x-wm-class-name maxiyatzy
x-wm-class MaxiYatzy
"""


class NoWindowError(Exception):
    """Raised when the window can't be opened. The message gives the cause."""


@cache
def configure_engine() -> None:
    """Load the engine configuration. Call this before loading any asset, with or without a window."""
    load_prc_file_data("maxiyatzy", _ENGINE_CONFIG)


def require_display() -> None:
    """Raise `NoWindowError` on Linux if `DISPLAY` is unset, since Panda3D would fall back to another user's :0."""
    if sys.platform not in ("win32", "darwin") and not os.environ.get("DISPLAY"):
        raise NoWindowError("there is no display (DISPLAY is not set). Start the game from a desktop")


class Window:
    """The game window and its graphics engine.

    It avoids ShowBase, which would add 10% to the startup time for features that the game doesn't use.
    """

    def __init__(self, size: tuple[int, int] | None, stored_placement: str = "") -> None:
        """Open the window at `size`, or at `stored_placement` if `size` is None.

        Raises `NoWindowError` if there is no display or the OpenGL version is too old.
        """
        require_display()
        configure_engine()
        log_level_config = load_prc_file_data("quiet while opening", "notify-level-display fatal")
        graphics_pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
        if (
            graphics_pipe is None
            or "tiny" in graphics_pipe.get_interface_name().lower()
            or "egl" in graphics_pipe.get_type().name.lower()
        ):
            raise NoWindowError(_OPENGL_REQUIRED_MESSAGE)
        if not graphics_pipe.is_valid():
            raise NoWindowError(f"the display {os.environ.get('DISPLAY', '')} can't be reached")
        screen_rect = ScreenRect(0, 0, graphics_pipe.get_display_width(), graphics_pipe.get_display_height())
        self._window_system = window_system.create_window_system(screen_rect)
        self.dpi_scale = max(graphics_pipe.get_display_zoom(), 1)
        # The most recent placement while neither maximised nor full screen.
        self.placement = choose_placement(
            stored_placement, size, self._window_system.get_work_areas() or [screen_rect], self.dpi_scale
        )

        window_properties = WindowProperties.get_default()
        window_properties.set_origin(*self._window_system.get_initial_origin(self.placement))
        window_properties.set_title(TITLE)
        window_properties.set_size(self.placement.content.width, self.placement.content.height)
        if sys.platform != "darwin":  # on macOS the app bundle provides the icon
            icon_path = (
                MODELS_DIRECTORY / "icons" / ("maxiyatzy.ico" if sys.platform == "win32" else "maxiyatzy-64.png")
            )
            window_properties.set_icon_filename(Filename.from_os_specific(str(icon_path)))
        self.engine = GraphicsEngine.get_global_ptr()
        output_flags = GraphicsPipe.BF_require_window | GraphicsPipe.BF_fb_props_optional
        graphics_output = self.engine.make_output(
            graphics_pipe, "window", 0, FrameBufferProperties.get_default(), window_properties, output_flags
        )
        self.engine.open_windows()
        if (
            not isinstance(graphics_output, GraphicsWindow)
            or not graphics_output.is_valid()
            or not _supports_glsl_version(graphics_output)
        ):
            raise NoWindowError(_OPENGL_REQUIRED_MESSAGE)
        unload_prc_file(log_level_config)
        self.output = graphics_output
        self.renderer_name = graphics_output.get_gsg().get_driver_renderer()
        self._devices = InputDeviceManager.get_global_ptr()
        self._window_system.attach_window(graphics_output.get_window_handle().get_int_handle(), self.placement)
        self.is_fullscreen = False  # the last state requested by the game or the window manager
        self._last_observed_fullscreen = False
        self._last_properties = WindowProperties()

    @property
    def is_software_rendered(self) -> bool:
        """Whether the renderer's name denotes a software rasterizer. `is_hardware()` is true even on llvmpipe."""
        return any(name in self.renderer_name.lower() for name in _SOFTWARE_RENDERERS)

    @property
    def size(self) -> tuple[int, int]:
        return max(self.output.get_x_size(), 1), max(self.output.get_y_size(), 1)

    @property
    def is_open(self) -> bool:
        return not self.output.is_closed()

    @property
    def has_focus(self) -> bool:
        return self.output.get_properties().get_foreground()

    def get_refresh_rate(self) -> float | None:
        return self._window_system.get_refresh_rate()

    def poll_exposure(self) -> bool | None:
        return self._window_system.poll_exposure()

    def reset_idle_timer(self) -> None:
        self._window_system.reset_idle_timer()

    def iter_gamepads(self) -> Iterable[InputDevice]:
        devices = self._devices.get_devices(InputDevice.DeviceClass.gamepad)  # type: ignore[arg-type]
        return (devices[index] for index in range(len(devices)))

    def set_fullscreen(self, is_fullscreen: bool) -> None:
        self.is_fullscreen = is_fullscreen
        self._window_system.set_fullscreen(is_fullscreen)

    def sync_placement(self) -> None:
        """Update `placement` and `is_fullscreen` from the native window. Call this every frame."""
        window_properties = self.output.get_properties()
        if (
            window_properties == self._last_properties
            or window_properties.get_minimized()
            or not window_properties.get_open()
        ):
            return
        self._last_properties = window_properties
        self.placement = self._window_system.get_normal_placement() or self.placement
        if (is_fullscreen := self._window_system.is_fullscreen()) != self._last_observed_fullscreen:
            self._last_observed_fullscreen = is_fullscreen
            self.is_fullscreen = is_fullscreen

    def render_frame(self) -> None:
        """Render the active outputs, and process pending device and window events."""
        self._devices.update()
        self.engine.render_frame()
        EventQueue.get_global_event_queue().clear()  # unused: input is read directly from the window

    def close(self) -> None:
        self.engine.remove_all_windows()
        self._window_system.close_connection()


def _supports_glsl_version(output: GraphicsWindow) -> bool:
    graphics_state_guardian = output.get_gsg()
    return (
        bool(graphics_state_guardian)
        and graphics_state_guardian.get_driver_shader_version_major() * 100
        + graphics_state_guardian.get_driver_shader_version_minor()
        >= GLSL_VERSION
    )
