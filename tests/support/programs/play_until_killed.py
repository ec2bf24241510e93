"""Play until killed, printing the game's moves after each displayed roll and each saved score."""

import random
import sys
from pathlib import Path

from maxiyatzy.app.windowed import AppOptions, WindowedApp
from maxiyatzy.benchmark.scripted_player import ScriptedPlayer
from maxiyatzy.game.phase import Phase


def main(directory):
    app = WindowedApp(AppOptions(directory, window_size=(640, 360), quality="low"))
    app.preferences.update_settings(speed="fast")
    player, rng = ScriptedPlayer(app.headless, app.run_frame, app.clock), random.Random()
    game = player.game

    def print_moves():
        print(game.saved_game.started_at, *game.log.moves, sep="|", flush=True)

    print(flush=True)
    while True:
        if game.current_snapshot.phase is Phase.OVER:
            player.wait_until_settled()
            player.tap_target("again")
            continue
        if not game.state.dice or (game.current_snapshot.can_throw and rng.random() < 0.2):
            player.press_keys(*rng.sample("12345", 2 * bool(game.state.dice)), "space")
            player.wait_for_landing()
        else:
            player.score_row(player.choose_best_row())
            player.wait_until(lambda: not app.save_service.is_busy)
        print_moves()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
