"""Play only the music, interrupt it, and print the playback position before and after as JSON."""

import json
import random
import sys
import time
from pathlib import Path

from maxiyatzy.desktop.platform.window import configure_engine
from maxiyatzy.desktop.scene.sound import SoundPlayer
from tests.support.polling import wait_until

FRAME_S = 1 / 25
HALF_SECOND_BYTES = 8 * 44100 // 2  # stereo float32 at 44.1 kHz


def main(interruption, directory):
    mix_path = Path(directory) / "mix.wav"
    configure_engine()
    sound_player = SoundPlayer(random.Random(1))
    sound_player.set_music_volume(1)
    sound_player.open_device()
    music = sound_player._music

    def play_music_until(condition):
        wait_until(lambda: sound_player.update_frame(FRAME_S, activity_level=1) or time.sleep(FRAME_S) or condition())

    play_music_until(lambda: music._position_s > 2)
    position_before_s = music._position_s
    if interruption == "rest":
        sound_player.update_frame(FRAME_S, activity_level=0)
    else:
        sound_player.close_device()
        sound_player.open_device()
    was_stopped = music._stream is None
    play_music_until(lambda: music._stream is not None)
    position_after_s = music._stream.get_time()
    music._position_s = music._stream.length() - 0.5
    music.release_stream()
    play_music_until(lambda: music._position_s < 60)
    sound_player.update_frame(10, activity_level=1)  # completes the fade-in regardless of the frame count
    fade_in_end_offset = mix_path.stat().st_size
    play_music_until(lambda: mix_path.stat().st_size > fade_in_end_offset + HALF_SECOND_BYTES)
    sound_player.close_device()
    print(json.dumps({"before": position_before_s, "stopped": was_stopped, "after": position_after_s}))


if __name__ == "__main__":
    main(*sys.argv[1:])
