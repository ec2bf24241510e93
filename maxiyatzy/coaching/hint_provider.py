"""Selects the current player's hint: the star, or the coach's advice if enabled or requested."""

from maxiyatzy.coaching.advisor import Advisor
from maxiyatzy.entities.saved_game import HintedRoll
from maxiyatzy.game.controller import GameController
from maxiyatzy.game.senders import RemoteSender, Sender
from maxiyatzy.game.snapshot import GameSnapshot
from maxiyatzy.game.view import Hint
from maxiyatzy.rules.state import GameState


class HintProvider:
    """Provides the current hint. A roll is saved as hinted once its advice is ready, and only then is that revealed."""

    def __init__(self, game: GameController, advisor: Advisor) -> None:
        self._game = game
        self._advisor = advisor
        self._first_recipient: tuple[GameState, Sender] | None = None  # the first sender to get advice in that state

    @property
    def current_hint(self) -> Hint:
        snapshot = self._game.displayed_snapshot
        advisor = self._advisor
        can_request_advice = advisor.can_advise(snapshot) and bool(snapshot.visible_dice)
        if self._is_advice_requested(snapshot):
            is_advice_ready = (
                can_request_advice
                and HintedRoll.from_state(snapshot.state) in snapshot.saved_game.hinted_rolls
                and not advisor.is_advice_pending(snapshot)
            )
            advice = advisor.request_advice(snapshot.state).result() if is_advice_ready else None
            return Hint(can_request_advice, advice=advice, is_pending=can_request_advice and not is_advice_ready)
        is_star_enabled = advisor.get_effective_settings(snapshot).hints == "star" and snapshot.allows_hints
        starred_row_id = (
            snapshot.state.scorecard.find_starred_row(snapshot.visible_dice)
            if is_star_enabled and snapshot.visible_dice
            else None
        )
        return Hint(can_request_advice, starred_row_id)

    def update_hint(self) -> None:
        snapshot = self._game.current_snapshot
        needs_advice = self._is_advice_requested(snapshot) or self._advisor.get_effective_settings(snapshot).warning
        if not needs_advice or not self._advisor.can_advise(snapshot):
            return
        self._advisor.prefetch_advice(snapshot.state)
        if snapshot.visible_dice:
            if not self._first_recipient or self._first_recipient[0] is not snapshot.state:
                self._first_recipient = (snapshot.state, self._game.create_validator(snapshot).current_sender)
            if self._is_advice_requested(snapshot) and not self._advisor.is_advice_pending(snapshot):
                self._game.commands.record_hint()
            elif self._advisor.is_warning_enabled(snapshot):
                self._game.commands.mark_assisted()

    def _is_advice_requested(self, snapshot: GameSnapshot) -> bool:
        """Return whether the current sender in `snapshot` has requested or enabled advice.

        Advice already shown to a remote player stays private if their seat returns to local control.
        """
        current_sender = self._game.create_validator(snapshot).current_sender
        advised_state, recipient = self._first_recipient or (None, None)
        is_advice_private = (
            advised_state is snapshot.state and isinstance(recipient, RemoteSender) and recipient != current_sender
        )
        is_coach_enabled = self._advisor.get_effective_settings(snapshot).hints == "coach"
        return snapshot.hint_requester == current_sender or (is_coach_enabled and not is_advice_private)
