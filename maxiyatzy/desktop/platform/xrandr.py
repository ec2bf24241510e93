"""Monitor enumeration on X11 and XWayland through the RandR extension."""

from ctypes import CDLL, POINTER, Structure, byref, c_int, c_uint, c_ulong, c_void_p

from maxiyatzy.desktop.platform.placement import ScreenRect


class _MonitorInfo(Structure):
    """The XRRMonitorInfo structure."""

    _fields_ = (
        ("name", c_ulong),
        *((name, c_int) for name in ("primary", "automatic", "output_count", "x", "y", "width", "height")),
        ("millimetres", c_int * 2),
        ("outputs", c_void_p),
    )


class _ModeInfo(Structure):
    """The XRRModeInfo structure."""

    _fields_ = (
        ("id", c_ulong),
        ("size", c_uint * 2),
        ("dot_clock_hz", c_ulong),
        ("horizontal_sync", c_uint * 2),
        ("horizontal_total", c_uint),
        ("skew", c_uint),
        ("vertical_sync", c_uint * 2),
        ("vertical_total", c_uint),
        ("name", c_void_p),
        ("name_length", c_uint),
        ("flags", c_ulong),
    )


class _ScreenResources(Structure):
    """The XRRScreenResources structure."""

    _fields_ = (
        ("times", c_ulong * 2),
        ("controller_count", c_int),
        ("controllers", POINTER(c_ulong)),
        ("output_count", c_int),
        ("outputs", c_void_p),
        ("mode_count", c_int),
        ("modes", POINTER(_ModeInfo)),
    )


class _CrtcInfo(Structure):
    """The leading fields of XRRCrtcInfo: a CRTC's screen area and mode."""

    _fields_ = (("time", c_ulong), ("area", c_int * 4), ("mode", c_ulong))


def list_monitors(display: c_void_p, root_window_id: c_ulong) -> list[ScreenRect]:
    """Return the monitor rectangles, primary first, or an empty list if RandR is unavailable."""
    monitor_count = c_int()
    if not (xrandr := _load_xrandr_library(display)) or not (
        monitor_array := xrandr.XRRGetMonitors(display, root_window_id, True, byref(monitor_count))
    ):
        return []
    sorted_monitors = sorted(monitor_array[: monitor_count.value], key=lambda monitor: not monitor.primary)
    monitor_rects = [ScreenRect(monitor.x, monitor.y, monitor.width, monitor.height) for monitor in sorted_monitors]
    xrandr.XRRFreeMonitors(monitor_array)
    return monitor_rects


def get_refresh_rate(display: c_void_p, root_window_id: c_ulong, window_rect: ScreenRect) -> float | None:
    """Return the lowest refresh rate in Hz of the monitors that `window_rect` overlaps, or None.

    The driver may synchronize to any of them.
    """
    if not (xrandr := _load_xrandr_library(display)) or not (
        resources_pointer := xrandr.XRRGetScreenResourcesCurrent(display, root_window_id)
    ):
        return None
    resources = resources_pointer.contents
    active_mode_ids = set()
    for crtc_id in resources.controllers[: resources.controller_count]:
        if crtc_info := xrandr.XRRGetCrtcInfo(display, resources_pointer, c_ulong(crtc_id)):
            if ScreenRect(*crtc_info.contents.area).get_intersection(window_rect).pixel_count:
                active_mode_ids.add(crtc_info.contents.mode)
            xrandr.XRRFreeCrtcInfo(crtc_info)
    active_modes = (mode for mode in resources.modes[: resources.mode_count] if mode.id in active_mode_ids)
    refresh_rates: list[float] = [
        mode.dot_clock_hz / dots_per_frame
        for mode in active_modes
        if (dots_per_frame := mode.horizontal_total * mode.vertical_total)
    ]
    xrandr.XRRFreeScreenResources(resources_pointer)
    return min(filter(None, refresh_rates), default=None)


def _load_xrandr_library(display: c_void_p) -> CDLL | None:
    try:
        xrandr = CDLL("libXrandr.so.2")
        xrandr.XRRGetMonitors.restype = POINTER(_MonitorInfo)
    except (OSError, AttributeError):
        return None
    xrandr.XRRGetScreenResourcesCurrent.restype = POINTER(_ScreenResources)
    xrandr.XRRGetCrtcInfo.restype = POINTER(_CrtcInfo)
    return xrandr if xrandr.XRRQueryExtension(display, byref(c_int()), byref(c_int())) else None
