"""Corrections to Panda3D's gamepad button names. The corrected names follow the Xbox button layout."""

from panda3d.core import InputDevice

_SONY_VENDOR_ID = 0x054C
_DUALSENSE_IDS = {(_SONY_VENDOR_ID, 0x0CE6), (_SONY_VENDOR_ID, 0x0DF2)}
_DUALSHOCK_4_IDS = {(_SONY_VENDOR_ID, 0x05C4), (_SONY_VENDOR_ID, 0x09CC), (_SONY_VENDOR_ID, 0x0BA0)}
_SWITCH_PRO_ID = (0x057E, 0x2009)

# The first ten buttons, in the order that the gamepad reports them.
_SONY_BUTTON_ORDER = "face_x face_a face_b face_y lshoulder rshoulder ltrigger rtrigger back start"
_SWITCH_BUTTON_ORDER = "face_a face_b face_x face_y lshoulder rshoulder ltrigger rtrigger back start"
# The order that Panda3D assumes for an unrecognized gamepad, by platform.
_DEFAULT_BUTTON_ORDERS = {
    "win32": "face_a face_b face_x face_y lshoulder rshoulder back start lstick rstick",
    "darwin": "face_a face_b face_x face_y lshoulder rshoulder lstick rstick start back",
}
_DIRECTIONS = ("left", "right", "up", "down")


class GamepadMapping:
    """The button names and right-trigger support of one gamepad model on one platform."""

    def __init__(self, gamepad: InputDevice, platform: str) -> None:
        usb_id = gamepad.vendor_id, gamepad.product_id
        self._button_names: dict[str, str | None] = {}
        self.has_trigger_axis = True
        if platform in _DEFAULT_BUTTON_ORDERS:
            if button_order := _find_button_order(usb_id, platform):
                self._button_names.update(
                    zip(_DEFAULT_BUTTON_ORDERS[platform].split(), button_order.split(), strict=True)
                )
                self.has_trigger_axis = False  # the trigger axis is really the right stick, which rests at 0.5
        # The Linux drivers of these gamepads report the top button as X.
        elif usb_id in (*_DUALSENSE_IDS, *_DUALSHOCK_4_IDS, _SWITCH_PRO_ID):
            self._button_names = {"face_x": "face_y", "face_y": "face_x"}
        # On macOS the D-pad is reported as a hat, and the D-pad names are assigned to buttons 12 to 15.
        if platform == "darwin" and any(button.handle.name == "hat_up" for button in gamepad.buttons):
            for direction in _DIRECTIONS:
                self._button_names[f"hat_{direction}"] = f"dpad_{direction}"
                self._button_names[f"dpad_{direction}"] = None

    def map_button_name(self, reported_name: str) -> str | None:
        """Return the corrected name for `reported_name`, or None if the button must be ignored."""
        return self._button_names.get(reported_name, reported_name)


def _find_button_order(usb_id: tuple[int, int], platform: str) -> str | None:
    """Return the real button order of a gamepad that Panda3D doesn't recognize on `platform`, or None."""
    if usb_id in _DUALSENSE_IDS or (usb_id in _DUALSHOCK_4_IDS and platform == "darwin"):
        return _SONY_BUTTON_ORDER
    return _SWITCH_BUTTON_ORDER if usb_id == _SWITCH_PRO_ID else None
