"""Play one turn with audio enabled, and print each requested sound with its timestamp as JSON."""

import json
import sys
import time
from pathlib import Path

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.storage.save_service import SaveService
from tests.support.app_harness import AppHarness
from tests.support.polling import wait_until


def main(scenario, directory):
    harness = AppHarness(
        SaveService(Path(directory)), find_seed_for_first_roll((6,) * 6), volume=5, muted=scenario == "muted"
    )
    sound_player, sound_log = harness.world.sound, []
    sound_player.set_music_volume(float(scenario != "muted"))
    sound_player.open_device()
    start_time = time.perf_counter()
    original_play = sound_player.play_sound

    def play_and_log_sound(name, loudness=1.0, pitch=1.0):
        sound_log.append((time.perf_counter() - start_time, name, loudness))
        original_play(name, loudness, pitch)

    def update_sound():
        sound_player.update_frame(1 / harness.fps, activity_level=1)
        if scenario == "heard":  # always sleep a full frame: catching up would make sounds overlap
            time.sleep(1 / harness.fps)

    sound_player.play_sound, harness.after_frame_callback = play_and_log_sound, update_sound
    harness.wait_seconds(0.3)
    harness.throw_dice((60, -20), shake_s=1.0)
    harness.wait_for_landing()
    harness.press_keys("1", "2", "3")
    harness.score_row("maxi_yatzy")
    harness.wait_seconds(1)
    if scenario == "muted":
        mix_path = Path(directory) / "mix.wav"
        wait_until(lambda: mix_path.stat().st_size > 500_000)  # more than one second of audio
    sound_player.close_device()
    harness.save_service.close()
    print(json.dumps({"sounds": sound_log, "card": harness.game.state.scorecard.points_by_row}))


if __name__ == "__main__":
    main(*sys.argv[1:])
