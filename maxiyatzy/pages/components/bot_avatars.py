"""The animal avatar of each bot level."""

from maxiyatzy.pages.core.nodes import BotAvatar

AVATAR_BY_LEVEL: dict[str, BotAvatar] = {"easy": "duckling", "medium": "frog", "hard": "hare", "perfect": "owl"}
