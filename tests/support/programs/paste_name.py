"""Paste a name by shortcut and then by the on-screen key, printing each result: `paste_name DIRECTORY`."""

import sys
from contextlib import closing
from pathlib import Path

from maxiyatzy.storage.save_service import SaveService
from tests.support.app_harness import AppHarness
from tests.support.input_drivers import PointerDriver

if __name__ == "__main__":
    with closing(SaveService(Path(sys.argv[1]))) as save_service:
        harness = AppHarness(save_service, fps=10)
        driver = PointerDriver(harness, None)
        driver.press_targets("menu", "new game", "name 0")
        harness.press_keys("command-v")
        print(harness.screen.menu_panel.route.text)
        driver.press_targets("close", "name 0", "paste", "done")
        print(harness.repository.people.default_player.name)
