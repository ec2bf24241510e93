"""Play many games in one window, printing resource usage after each as a line of JSON."""

import gc
import json
import statistics
import sys
import time
from pathlib import Path

from panda3d.core import AsyncTaskManager, RenderState, TransformState

from maxiyatzy.app.windowed import AppOptions
from maxiyatzy.game.phase import Phase
from tools.capture_harness import CaptureHarness


def get_private_memory_mb():
    """Return resident memory in MiB, excluding file-backed pages, whose eviction could mask a leak."""
    _size, resident_pages, file_backed_pages, *_ = map(int, Path("/proc/self/statm").read_text().split())
    return (resident_pages - file_backed_pages) * 4096 / 2**20


def main(directory, game_count):
    harness = CaptureHarness(AppOptions(directory, seed=1, window_size=(1280, 720), quality="low"))
    app, player = harness.app, harness.player
    app.preferences.update_settings(hints="coach", speed="fast")
    for _ in range(game_count):
        frame_times_ms = []
        while player.game.current_snapshot.phase is not Phase.OVER:
            player.press_keys("space")
            for _ in range(3):
                start_time = time.process_time()
                player.run_frame(())
                frame_times_ms.append((time.process_time() - start_time) * 1000)
            harness.advance_time()
            player.score_row(player.choose_best_row())
            harness.advance_time()
        for target_id in ("review", "close", "menu", "records", "tab past", "close", "close", "again"):
            player.tap_target(target_id)
            harness.advance_time()
        player.run_frame(())
        gc.collect()
        layers = player.world.layers
        metrics = {
            "memory": get_private_memory_mb(),
            "nodes": sum(
                len(layer.find_all_matches("**")) for layer in (layers.static, layers.dynamic, layers.overlay)
            ),
            "states": RenderState.get_num_states() + TransformState.get_num_states(),
            "tasks": len(AsyncTaskManager.get_global_ptr().get_tasks()),
            "frame": statistics.median(frame_times_ms),
        }
        print(json.dumps(metrics), flush=True)
    harness.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
