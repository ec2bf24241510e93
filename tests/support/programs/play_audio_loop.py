"""Play the wind or music track until killed, printing "lost" or "found" when the audio device changes."""

import random
import sys
import time

from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.scene.sound import SoundPlayer

FRAME_S = 1 / 25


def main(track):
    configure_engine()
    sound_player = SoundPlayer(random.Random(1))
    {"wind": sound_player.set_volume, "music": sound_player.set_music_volume}[track](1)
    sound_player.open_device()
    had_device = True
    for _ in range(round(600 / FRAME_S)):
        sound_player.update_frame(FRAME_S, activity_level=1)
        if (has_device := sound_player._manager is not None) != had_device:
            had_device = has_device
            print("found" if has_device else "lost", flush=True)
        time.sleep(FRAME_S)


if __name__ == "__main__":
    main(sys.argv[1])
