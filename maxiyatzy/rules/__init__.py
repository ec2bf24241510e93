"""Game rules as immutable values and pure functions. `RULESETS` is the public entry point."""

from maxiyatzy.rules.catalog import RULESETS

__all__ = ["RULESETS"]
