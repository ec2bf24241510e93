"""The registry of admitted phones. It persists across restarts, so that each phone gets its seat back."""

import json
import secrets
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from maxiyatzy.webapp.phone.addresses import DEFAULT_PORT
from maxiyatzy.webapp.phone.transport import PhoneConnection

MAX_PHONES = 16
_REGISTRY_LIFETIME = timedelta(hours=12)  # measured from the last change
_SECRET_BYTES = 16


def generate_secret() -> str:
    return secrets.token_urlsafe(_SECRET_BYTES)


def _matches_secret(secret: str, candidate_secret: str) -> bool:
    return candidate_secret.isascii() and secrets.compare_digest(secret, candidate_secret)


@dataclass(eq=False)
class PhoneClient:
    """One phone. `number` is displayed on both the phone and the computer, so that the host can identify it."""

    number: int
    token: str = field(default_factory=generate_secret)
    person_id: str = ""  # the person whom it plays for; empty for a spectator
    connection: PhoneConnection | None = None


@dataclass
class PhoneRegistry:
    """The invitation key, the port and the admitted phones."""

    invitation_key: str = field(default_factory=generate_secret)
    port: int = DEFAULT_PORT
    phones: list[PhoneClient] = field(default_factory=list)
    epoch: str = ""  # changes when tokens are revoked, which also invalidates other windows' copies

    @classmethod
    def from_json(cls, registry_json: str, now: datetime, epoch: str = "") -> "PhoneRegistry":
        """Parse a stored registry from `registry_json`.

        Returns a new registry if it is malformed, expired at `now`, or from another `epoch`.
        """
        try:
            modified_at, invitation_key, port, phone_records, *stored_epoch = json.loads(registry_json)
            phones = [
                PhoneClient(int(number), str(token), str(person_id)) for number, token, person_id in phone_records
            ]
            is_fresh = abs(now - datetime.fromisoformat(modified_at)) < _REGISTRY_LIFETIME
            has_strong_secrets = all(
                secret_value.isascii() and len(secret_value) > _SECRET_BYTES
                for secret_value in (invitation_key, *(phone.token for phone in phones))
            )
            if is_fresh and has_strong_secrets and 0 < port < 2**16 and "".join(stored_epoch) == epoch:
                return cls(invitation_key, int(port), phones[:MAX_PHONES], epoch)
        except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            pass
        return cls(epoch=epoch)

    def to_json(self, now: datetime) -> str:
        phone_records = [(phone.number, phone.token, phone.person_id) for phone in self.phones]
        return json.dumps(
            [now.isoformat(timespec="minutes"), self.invitation_key, self.port, phone_records, self.epoch]
        )

    def matches_invitation_key(self, candidate_key: str) -> bool:
        return _matches_secret(self.invitation_key, candidate_key)

    def find_phone_by_token(self, token: str) -> PhoneClient | None:
        return next((phone for phone in self.phones if _matches_secret(phone.token, token)), None)

    def find_phone_by_person_id(self, person_id: str) -> PhoneClient | None:
        return next((phone for phone in self.phones if person_id and phone.person_id == person_id), None)
