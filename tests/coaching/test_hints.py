import pytest

from maxiyatzy.benchmark.scripted_player import find_seed_for_first_roll
from maxiyatzy.coaching.advisor import WARNING_LOSS_THRESHOLD
from maxiyatzy.entities.results import ScoreCategory
from maxiyatzy.game.commands import GrabDice, RequestHint, ScoreRow, ThrowDice, ToggleKeep
from maxiyatzy.game.rejections import EligibilityWarning, IneligibilityCause, Rejection, RejectionCode
from maxiyatzy.game.senders import LocalSender, get_current_sender
from maxiyatzy.game.view import Markers, build_game_view
from maxiyatzy.rules.legal_moves import RuleViolation
from maxiyatzy.rules.moves import Score
from maxiyatzy.storage.queries import ResultHistoryQuery
from tests.support.app_harness import (
    TODAY,
    build_setup,
    commit_and_finish_throw,
    flush_storage,
    get_person_id,
    play_turns,
    run_query,
)

ALL_SIXES_SEED = find_seed_for_first_roll((6,) * 6)


@pytest.fixture(autouse=True)
def _game_opening_with_sixes(session):
    session.game.lifecycle.start_game(build_setup("Åsa", seed=ALL_SIXES_SEED))


def roll_and_update_hint(session, sender=LocalSender.PERSON):
    session.game.dispatch_command(ThrowDice(), sender)
    commit_and_finish_throw(session.game)
    wait_for_advice(session)


def wait_for_advice(session):
    session.update_frame(0, dice_at_rest=False)
    session.coach.wait_until_idle()
    session.update_frame(0, dice_at_rest=False)
    flush_storage(session.game)


def test_star_does_not_mark_game_assisted_and_hint_replaces_it_for_one_roll(session):
    game = session.game
    roll_and_update_hint(session)
    assert (session.build_view(0).markers, build_game_view(game).is_assisted) == (
        Markers("maxi_yatzy", is_star_gold=True),
        False,
    )
    assert (game.dispatch_command(RequestHint()), game.saved_game.assisted_seats) == (
        Rejection(EligibilityWarning(IneligibilityCause.HINT, "Åsa")),
        set(),
    )
    game.dispatch_command(RequestHint(), confirmed=True)
    wait_for_advice(session)
    assert (session.build_view(0).markers, build_game_view(game).is_assisted) == (
        Markers(advised_row="maxi_yatzy"),
        True,
    )
    roll_and_update_hint(session)
    assert session.build_view(0).advice is None
    assert game.dispatch_command(RequestHint()) == [], "an assisted game needs no confirmation"


def test_coach_setting_advises_on_every_roll_after_dice_land(session):
    session.preferences.update_settings(hints="coach")
    session.game.dispatch_command(ThrowDice())
    wait_for_advice(session)
    assert (session.build_view(0).advice, bool(session.game.saved_game.assisted_seats)) == (None, False)
    commit_and_finish_throw(session.game)
    wait_for_advice(session)
    assert session.build_view(0).advice.best_choice == Score("maxi_yatzy")
    session.game.dispatch_command(GrabDice())
    assert session.build_view(0).advice is None


def test_hints_off_shows_no_markers(session):
    session.preferences.update_settings(hints="off")
    roll_and_update_hint(session)
    assert session.build_view(0).markers == Markers()


def test_unavailable_hint_is_rejected_with_reason(session):
    assert session.game.dispatch_command(RequestHint()) == Rejection(RuleViolation.NOTHING_THROWN)
    session.game.dispatch_command(ThrowDice())
    assert session.game.dispatch_command(RequestHint()) == Rejection(RejectionCode.DICE_IN_PLAY)
    session.game.lifecycle.start_game(build_setup("Åsa", seed=2))
    play_turns(session.game, 20)
    assert (session.game.dispatch_command(RequestHint()), bool(session.game.saved_game.assisted_seats)) == (
        Rejection(RuleViolation.GAME_OVER),
        False,
    )


@pytest.mark.parametrize("setting", ["star", "coach"])
@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        (build_setup("Åsa", seed=ALL_SIXES_SEED, day=TODAY), RejectionCode.HINTS_NOT_ALLOWED),
        (build_setup("easy", seed=ALL_SIXES_SEED), RejectionCode.NOT_YOUR_TURN),
    ],
    ids=["daily", "bot"],
)
def test_daily_game_and_bot_turn_get_no_hints(session, setting, setup, reason):
    session.preferences.update_settings(hints=setting, warning=True)
    session.game.lifecycle.start_game(setup)
    roll_and_update_hint(session, get_current_sender(session.game.log))
    assert session.game.dispatch_command(RequestHint()) == Rejection(reason)
    assert (
        session.build_view(0).markers.starred_row,
        session.build_view(0).advice,
        bool(session.game.saved_game.assisted_seats),
    ) == (
        None,
        None,
        False,
    )


def test_warning_requests_confirmation_once_for_costly_moves_only(session):
    game = session.game
    session.preferences.update_settings(warning=True)
    roll_and_update_hint(session)
    assert (bool(game.saved_game.assisted_seats), session.build_view(0).advice) == (True, None)
    assert not isinstance(game.dispatch_command(ToggleKeep(0)), Rejection)
    confirmation = game.dispatch_command(ScoreRow("chance")).reason
    assert (
        confirmation.scores_zero,
        WARNING_LOSS_THRESHOLD < confirmation.advice.compare_with_best(confirmation.choice).score_gap < 100,
        build_game_view(game).markers.unconfirmed_row,
    ) == (
        False,
        True,
        None,
    )
    assert game.dispatch_command(ScoreRow("ones")).reason.scores_zero
    assert game.dispatch_command(GrabDice()).reason.advice
    assert [isinstance(game.dispatch_command(command), Rejection) for command in (GrabDice(), ThrowDice())] == [
        False,
        False,
    ]


def test_advice_is_withheld_until_game_is_marked_assisted(session):
    session.preferences.update_settings(hints="coach")
    session.game.dispatch_command(ThrowDice())
    wait_for_advice(session)
    commit_and_finish_throw(session.game)
    assert (session.build_view(0).advice, bool(session.game.saved_game.assisted_seats)) == (None, False)


def test_newly_enabled_warning_marks_game_assisted_before_warning(session):
    roll_and_update_hint(session)
    session.preferences.update_settings(warning=True)
    assert isinstance(session.game.dispatch_command(ScoreRow("chance")), Rejection)
    assert session.game.saved_game.assisted_seats


def test_ungraded_games_are_reviewed_later_unless_solver_is_approximate(session):
    game = session.game
    rules_texts = ("yatzy", "yatzy,bonus=50@42")
    for seed, rules_text in enumerate(rules_texts):
        game.lifecycle.start_game(build_setup("Åsa", rules=rules_text, seed=seed))
        play_turns(game, 15)
    session.coach.request_review(game.saved_game).result()
    session.coach.review_ungraded_games()
    flush_storage(game)
    session.coach.wait_until_idle()
    graded_flags = [
        run_query(game.repository.save_service, ResultHistoryQuery(ScoreCategory(rules_text), get_person_id("Åsa")))[
            0
        ].accuracy
        is not None
        for rules_text in rules_texts
    ]
    assert graded_flags == [True, False]
