"""Regenerate the key and gamepad tables in docs/playing.md from the bindings: `python -m tools.update_manual`."""

import re

from maxiyatzy.common import i18n
from maxiyatzy.common.assets import ROOT_DIRECTORY
from maxiyatzy.common.input_device import InputDevice
from maxiyatzy.presentation.key_map import FULLSCREEN_LABEL, KeyMap

MANUAL_PATH = ROOT_DIRECTORY / "docs" / "playing.md"
_HEADINGS = {InputDevice.KEYS: "| key | does |", InputDevice.GAMEPAD: "| gamepad | does |"}
_CROSS_PLATFORM_LABELS = {FULLSCREEN_LABEL: "F11, or Ctrl+Cmd+F on macOS"}


def update_binding_tables(manual_text: str) -> str:
    for device, heading in _HEADINGS.items():
        with i18n.set_language_temporarily(i18n.SOURCE_LANGUAGE):
            input_bindings = KeyMap().describe_bindings(device)
        table_rows = [
            f"| {_CROSS_PLATFORM_LABELS.get(binding.name, binding.name)} | {binding.description} |"
            for binding in input_bindings
        ]
        text_before_heading, text_after_heading = manual_text.split(heading)
        manual_text = "\n".join([text_before_heading + heading, "|---|---|", *table_rows]) + re.sub(
            r"\A(\n\|.*)*", "", text_after_heading
        )
    return manual_text


if __name__ == "__main__":
    MANUAL_PATH.write_text(update_binding_tables(MANUAL_PATH.read_text("utf-8")), "utf-8")
