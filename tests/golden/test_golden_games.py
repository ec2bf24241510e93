import pytest

from maxiyatzy.rules import RULESETS
from maxiyatzy.storage.queries import GameByIdQuery
from tests.support.app_harness import open_game, run_query
from tests.support.game_transcript import TRANSCRIPT_PATHS, replay_transcript


@pytest.mark.parametrize("path", TRANSCRIPT_PATHS, ids=lambda transcript_path: transcript_path.stem)
def test_replay_matches_golden_transcript_and_saved_state(path, open_save_service):
    game, transcript_text = open_game(open_save_service()), path.read_text("utf-8")
    assert replay_transcript(transcript_text, game).splitlines() == transcript_text.splitlines()
    assert run_query(game.repository.save_service, GameByIdQuery(game.saved_game.id)).log.state == game.state
    assert game.state.is_finished


def test_every_ruleset_has_transcript_with_bot_and_undo():
    transcripts = [path.read_text("utf-8") for path in TRANSCRIPT_PATHS]
    assert {
        transcript.split()[2] for transcript in transcripts if "> wait" in transcript and "undone" in transcript
    } >= set(RULESETS)
