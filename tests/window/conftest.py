import pytest


@pytest.fixture
def launch_game(desktop, tmp_path):
    """Yield a factory that starts the game as a subprocess, using the test's save directory."""
    game_processes = []

    def start_process(*arguments, **options):
        game_processes.append(desktop.launch_game(tmp_path / "pelit åäö", *arguments, **options))
        return game_processes[-1]

    yield start_process
    for game_process in game_processes:
        game_process.kill_process()
