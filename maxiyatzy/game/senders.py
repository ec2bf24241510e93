"""Command senders and dice sources."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from maxiyatzy.rules.game_log import GameLog
from maxiyatzy.rules.moves import Roll


class LocalSender(Enum):
    """A sender of commands on this computer."""

    PERSON = auto()  # a human using the local screen
    BOT = auto()


@dataclass(frozen=True)
class RemoteSender:
    """A player on a remote device, who can control only their own seat."""

    person: str  # person id; empty until they are seated


Sender = LocalSender | RemoteSender


def get_current_sender(log: GameLog, remote_player_ids: Collection[str] = ()) -> Sender:
    """Return the only sender whose turn commands are accepted in the current state of `log`."""
    seat = log.state.current_seat
    if log.get_bot_level(seat):
        return LocalSender.BOT
    person_id = log.setup.players[seat].person
    return RemoteSender(person_id) if person_id in remote_player_ids else LocalSender.PERSON


class DiceSource(Protocol):
    """Supplies the faces of the rolled dice."""

    def generate_roll(self, log: GameLog, keep_mask: tuple[bool, ...]) -> Roll: ...


class SeededDice:
    """A dice source that derives the faces from the game's seed."""

    def generate_roll(self, log: GameLog, keep_mask: tuple[bool, ...]) -> Roll:
        return log.generate_next_roll(keep_mask)
