import pytest

from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.commands import DeleteLastFace, GrabDice, ScoreRow, ThrowDice, ToggleKeep, TypeFace, Undo
from maxiyatzy.game.rejections import Rejection, RejectionCode
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import build_game_view
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import CorrectScore, ManualScore
from maxiyatzy.solver.choices import KeepFaces
from maxiyatzy.storage.queries import (
    BestScoresQuery,
    FaceCountsQuery,
    GameByIdQuery,
    PlayedCategoriesQuery,
    ResultHistoryQuery,
    UngradedGamesQuery,
)
from tests.support.app_harness import (
    build_setup,
    finish_game,
    flush_storage,
    get_person_id,
    list_saved_games,
    play_turns,
    run_query,
    type_faces,
)

REAL_DICE_CATEGORY = ScoreCategory("maxi", real_dice=True)


@pytest.fixture
def game(session):
    session.game.lifecycle.start_game(build_setup("Åsa", real_dice=True))
    return session.game


def test_sixth_face_completes_roll_and_unused_rolls_are_saved(game):
    type_faces(game, "33666")
    assert (game.log.moves, build_game_view(game).typed_faces, game.dispatch_command(ScoreRow("sixes"))) == (
        (),
        (3, 3, 6, 6, 6),
        Rejection(RejectionCode.ROLL_INCOMPLETE),
    )
    type_faces(game, "1")
    flush_storage(game)
    assert (build_game_view(game).row_scores["full_house"], game.state.rolls_left) == (24, 2)
    for die_index in (2, 3, 4):
        game.dispatch_command(ToggleKeep(die_index))
    type_faces(game, "652")
    game.dispatch_command(ScoreRow("sixes"))
    assert (list(map(str, game.log.moves)), game.state.rolls_left) == (
        ["roll 336661", "roll 65---2", "score sixes"],
        4,
    )


def test_delete_last_face_reopens_completed_roll(game):
    assert game.dispatch_command(DeleteLastFace()) == Rejection(RejectionCode.NO_FACE_TO_DELETE)
    type_faces(game, "123456" * 3)
    assert type_faces(game, "1") == [Rejection(RuleViolation.NO_ROLLS_LEFT)]
    game.dispatch_command(DeleteLastFace())
    game.dispatch_command(DeleteLastFace())
    type_faces(game, "44")
    assert (game.state.dice, len(game.log.moves)) == ((1, 2, 3, 4, 4, 4), 3)


def test_commands_for_other_dice_mode_are_rejected(game):
    assert (
        game.dispatch_command(GrabDice())
        == game.dispatch_command(ThrowDice())
        == Rejection(RejectionCode.DICE_ARE_REAL)
    )
    assert game.dispatch_command(TypeFace(7)) == Rejection(RejectionCode.NO_SUCH_DIE)
    game.lifecycle.start_game(build_setup("Åsa"))
    play_turns(game, 1)
    for command in (TypeFace(1), DeleteLastFace(), ManualScore("twos", 2), CorrectScore(0, "ones", "ones", 6)):
        assert game.dispatch_command(command) == Rejection(RejectionCode.REQUIRES_REAL_DICE)


def test_manual_scores_save_rolls_and_undo_consecutively(game):
    game.dispatch_command(ManualScore("sixes", 24, rolls=1))
    game.dispatch_command(ManualScore("tower", 0, rolls=4))
    assert game.state.rolls_left == 4
    game.dispatch_command(Undo())
    game.dispatch_command(Undo())
    assert game.log.moves == ()


def test_real_dice_have_own_category_and_only_bot_faces_are_counted(game, tmp_path):
    save_service = game.repository.save_service
    game.lifecycle.start_game(build_setup("Åsa", "easy", seed=2, real_dice=True))
    finish_game(game)
    assert (
        run_query(save_service, PlayedCategoriesQuery()),
        run_query(save_service, BestScoresQuery(ScoreCategory("maxi"), 9)),
    ) == ([REAL_DICE_CATEGORY], [])
    assert [sum(run_query(save_service, FaceCountsQuery(by_bots))) for by_bots in (False, True)] == [0, 120]
    assert (list_saved_games(tmp_path)[0]["real_dice"], list_saved_games(tmp_path)[0]["code"]) == (True, None)


def test_statistics_reflect_corrections_to_finished_and_past_games(game):
    save_service = game.repository.save_service
    finish_game(game)
    finished_at, total_without_chance = (
        game.saved_game.finished_at,
        game.state.scorecard.total - game.state.scorecard.points_by_row["chance"],
    )
    game.dispatch_command(CorrectScore(0, "chance", "chance", 36))
    assert (
        run_query(save_service, ResultHistoryQuery(REAL_DICE_CATEGORY, get_person_id("Åsa")))[0].total,
        game.saved_game.finished_at,
    ) == (
        total_without_chance + 36,
        finished_at,
    )
    past_game_id = game.saved_game.id
    game.lifecycle.start_rematch()
    game.dispatch_command(
        CorrectScore(0, "chance", "chance", 6),
        base_snapshot=GameSnapshot.from_saved_game(run_query(save_service, GameByIdQuery(past_game_id))),
    )
    assert [
        game_result.total
        for game_result in run_query(save_service, ResultHistoryQuery(REAL_DICE_CATEGORY, get_person_id("Åsa")))
    ] == [total_without_chance + 6]


def test_review_infers_best_matching_keep_from_fully_typed_roll(session, game):
    type_faces(game, "666612" + "666634")
    game.dispatch_command(ScoreRow("sixes"))
    finish_game(game)
    (review,) = session.coach.request_review(game.saved_game).result()
    assert (review.decisions[0].choice, review.is_partial) == (KeepFaces((6, 6, 6, 6)), False)
    assert review.optimal_mean + review.luck - review.loss == pytest.approx(review.total)


def test_game_with_manual_score_gets_partial_review_without_accuracy(session, game):
    game.dispatch_command(ManualScore("chance", 30))
    finish_game(game)
    (review,) = session.coach.request_review(game.saved_game).result()
    session.coach.wait_until_idle()
    assert (len(review.decisions), review.accuracy) == (19, None)
    assert (
        run_query(game.repository.save_service, ResultHistoryQuery(REAL_DICE_CATEGORY, get_person_id("Åsa")))[
            0
        ].accuracy
        is None
    )
    assert run_query(game.repository.save_service, UngradedGamesQuery(9, lambda rules: True)) == []
