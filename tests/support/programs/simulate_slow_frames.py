"""Run the game on a simulated clock as if hardware-rendered, and print the automatically selected quality level."""

import subprocess
import sys
from contextlib import closing
from pathlib import Path

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.desktop.platform.window import Window
from tests.support.polling import wait_until


def main(directory):
    simulated_time_s = 0.0

    def run_frames(frame_count, frame_duration_s):
        nonlocal simulated_time_s
        for _ in range(frame_count):
            simulated_time_s += frame_duration_s
            app.pacer.reset_idle_timer()
            app.run_frame()
        print(app.renderer.level)

    def has_focus():
        app.window.render_frame()  # processes window events without timing a frame
        return app.window.has_focus

    Window.is_software_rendered = False
    with closing(WindowedApp(AppOptions(directory, window_size=(240, 240)), lambda: simulated_time_s)) as app:
        app.run_frame()
        wait_until(has_focus)
        run_frames(55, 1 / 30)
        with subprocess.Popen(["xev"], stdout=subprocess.DEVNULL) as xev_process:
            try:
                wait_until(lambda: not has_focus())
                run_frames(12, 1)
            finally:
                xev_process.terminate()
        wait_until(has_focus)
        run_frames(12, 1)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
