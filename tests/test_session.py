import json
import subprocess
import sys

import pytest

from maxiyatzy.common.assets import ROOT_DIRECTORY
from tests.support.app_harness import list_saved_games
from tests.support.polling import LONG_TIMEOUT_S


def test_full_session_runs_without_engine_or_threads(tmp_path):
    command = [sys.executable, "-m", "tests.support.programs.play_standalone_session", tmp_path]
    session_report = json.loads(
        subprocess.run(command, cwd=ROOT_DIRECTORY, stdout=subprocess.PIPE, check=True, timeout=LONG_TIMEOUT_S).stdout
    )
    (saved_game,) = list_saved_games(tmp_path)
    assert (session_report["has_engine"], session_report["threads"], session_report["hints_seen_by_others"]) == (
        False,
        1,
        0,
    )
    assert session_report["accuracy"] == pytest.approx(1, abs=0.001), "every move followed the hint"
    assert [player["total"] for player in saved_game["players"]] == session_report["totals"]
    assert (saved_game["finished"], [player["assisted"] for player in saved_game["players"]]) == (True, [True, False])
    assert (tmp_path / "maxiyatzy.db.backup").exists()
