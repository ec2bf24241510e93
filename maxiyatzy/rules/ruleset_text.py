"""Parses and builds rule set texts: a base id followed by options, as in `yatzy,order=forced,bonus=50@42`.

Each rule set has one canonical text. That text is its id, and is the form that is saved, listed and exported.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from types import MappingProxyType

from maxiyatzy.rules.catalog import MAXI, RULESETS
from maxiyatzy.rules.errors import MalformedError
from maxiyatzy.rules.option_parsers import OPTION_PARSERS, normalize_name
from maxiyatzy.rules.rows import FaceGroups, Row
from maxiyatzy.rules.ruleset import JokerMode, RowOrder, Ruleset

MAX_TEXT_LENGTH = 200


@dataclass(frozen=True)
class HouseRules:
    """A built-in rule set and the values of all its configurable options."""

    base_ruleset: Ruleset
    order: RowOrder
    bonus: int  # 0 if there is none
    bonus_threshold: int
    saves_rolls: bool
    excluded_rows: frozenset[str]
    fixed_scores: frozenset[tuple[str, int]]  # (row id, points) for rows with a custom fixed score
    allows_same_face_groups: bool
    joker_mode: JokerMode | None  # None if the base rule set has no jokers
    joker_bonus: int

    @classmethod
    def from_ruleset(cls, rules: Ruleset) -> "HouseRules":
        base_ruleset = RULESETS[rules.id.partition(",")[0]]
        return cls(
            base_ruleset,
            rules.order,
            rules.bonus,
            rules.bonus_threshold if rules.bonus else base_ruleset.bonus_threshold,
            rules.saves_rolls,
            excluded_rows=frozenset(row.id for row in base_ruleset.rows) - {row.id for row in rules.rows},
            fixed_scores=frozenset(
                (row.id, row.fixed_score)
                for row in rules.rows
                if row.fixed_score and row.fixed_score != base_ruleset.get_row(row.id).fixed_score
            ),
            allows_same_face_groups=any(
                isinstance(row.pattern, FaceGroups) and row.pattern.allows_same_face for row in rules.rows
            ),
            joker_mode=rules.joker.mode if rules.joker else None,
            joker_bonus=rules.joker_bonus,
        )

    @property
    def supported_options(self) -> tuple[str, ...]:
        """The names of the options that the base rule set accepts.

        Joker placement depends on a complete scorecard in free order, so rule sets with jokers accept fewer.
        """
        if self.base_ruleset.joker:
            return ("bonus", "jokers", "extra")
        return ("order", "bonus", "saving", "without", "points", "groups")

    @property
    def compatible_rulesets(self) -> list[Ruleset]:
        """The built-in rule sets with the same dice and rows as the base rule set."""
        return [rules for rules in RULESETS.values() if rules.rows == self.base_ruleset.rows]

    @property
    def effective_fixed_scores(self) -> dict[str, int]:
        """The entries of `fixed_scores` that change the scoring, in scorecard order."""
        requested_scores = dict(self.fixed_scores)
        return {
            row.id: requested_scores[row.id]
            for row in self._included_rows
            if row.id in requested_scores
            and set(self.base_ruleset.list_possible_points(row.id)) != {0, requested_scores[row.id]}
        }

    def with_fixed_score(self, row_id: str, points: int) -> "HouseRules":
        """Return a copy in which `row_id` scores a fixed `points`. 0 restores the row's default scoring."""
        other_scores = frozenset(entry for entry in self.fixed_scores if entry[0] != row_id)
        return replace(self, fixed_scores=other_scores | {(row_id, points)} if points else other_scores)

    def build_ruleset(self) -> Ruleset:
        """Return the `Ruleset` for these options, with its canonical text as the id.

        Raises `MalformedError` if the text exceeds `MAX_TEXT_LENGTH`, as when every option is set and most rows are
        excluded.
        """
        nearest_ruleset = min(
            self.compatible_rulesets, key=lambda base_ruleset: len(self._list_differing_options(base_ruleset))
        )
        canonical_text = ",".join([nearest_ruleset.id, *self._list_differing_options(nearest_ruleset)])
        if len(canonical_text) > MAX_TEXT_LENGTH:
            raise MalformedError(
                f"without and points name too many rows: in full, the text is over {MAX_TEXT_LENGTH} characters"
            )
        unreachable_threshold = nearest_ruleset.dice_count * nearest_ruleset.upper_face_sum + 1
        return replace(
            nearest_ruleset,
            id=canonical_text,
            rows=tuple(map(self._apply_row_options, self._included_rows)),
            order=self.order,
            bonus=self.bonus,
            bonus_threshold=self.bonus_threshold if self.bonus else unreachable_threshold,
            saves_rolls=self.saves_rolls,
            joker=replace(nearest_ruleset.joker, bonus=self.joker_bonus, mode=self.joker_mode)
            if nearest_ruleset.joker and self.joker_mode
            else None,
        )

    @property
    def _included_rows(self) -> list[Row]:
        return [row for row in self.base_ruleset.rows if row.id not in self.excluded_rows]

    def _apply_row_options(self, row: Row) -> Row:
        if self.allows_same_face_groups and isinstance(row.pattern, FaceGroups) and row.has_several_groups:
            row = replace(row, pattern=replace(row.pattern, allows_same_face=True))
        return replace(row, fixed_score=self.effective_fixed_scores.get(row.id, row.fixed_score))

    def _list_differing_options(self, base_ruleset: Ruleset) -> list[str]:
        """Return the option texts that transform `base_ruleset` into these rules."""
        option_texts = []
        if self.order is not base_ruleset.order:
            option_texts.append(f"order={self.order.value}")
        if not self.bonus:
            option_texts.append("bonus=off")
        elif (self.bonus, self.bonus_threshold) != (base_ruleset.bonus, base_ruleset.bonus_threshold):
            option_texts.append(f"bonus={self.bonus}@{self.bonus_threshold}")
        if self.saves_rolls != base_ruleset.saves_rolls:
            option_texts.append("saving=on" if self.saves_rolls else "saving=off")
        if self.excluded_rows:
            excluded_row_ids = (row.id for row in base_ruleset.rows if row.id in self.excluded_rows)
            option_texts.append("without=" + "+".join(excluded_row_ids))
        if fixed_scores := self.effective_fixed_scores:
            option_texts.append("points=" + "+".join(f"{row_id}:{points}" for row_id, points in fixed_scores.items()))
        if self.allows_same_face_groups and any(row.has_several_groups for row in self._included_rows):
            option_texts.append("groups=any")
        if base_ruleset.joker and self.joker_mode and self.joker_mode is not base_ruleset.joker.mode:
            option_texts.append(f"jokers={self.joker_mode.value}")
        if self.joker_bonus != base_ruleset.joker_bonus:
            option_texts.append(f"extra={self.joker_bonus}")
        return option_texts


@lru_cache(256)
def parse_ruleset(rules_text: str) -> Ruleset:
    """Parse `rules_text`, ignoring case, spaces, option order, and `_` versus `-`.

    Raises `MalformedError`, whose message names the invalid option.
    """
    if len(rules_text) > MAX_TEXT_LENGTH:
        raise MalformedError(f"a rule set's text has {MAX_TEXT_LENGTH} characters at most")
    segments = [segment.strip() for segment in rules_text.split(",") if segment.strip()]
    base_names = [segment for segment in segments if "=" not in segment]
    house_rules = HouseRules.from_ruleset(_resolve_base_ruleset(base_names))
    seen_options = set()
    for segment in (segment for segment in segments if "=" in segment):
        raw_option_name, _, option_value = segment.partition("=")
        option_name = normalize_name(raw_option_name)
        if option_name not in OPTION_PARSERS:
            raise MalformedError(
                f"there is no option {raw_option_name.strip()!r:.40}; there is {', '.join(OPTION_PARSERS)}"
            )
        if option_name in seen_options:
            raise MalformedError(f"{option_name} is given twice")
        seen_options.add(option_name)
        field_updates = OPTION_PARSERS[option_name](option_value.strip(), house_rules.base_ruleset)
        updated_rules = replace(house_rules, **field_updates)
        if option_name not in house_rules.supported_options and updated_rules != house_rules:
            raise MalformedError(
                f"{option_name} can't be changed in {house_rules.base_ruleset.id}, which takes "
                f"{', '.join(house_rules.supported_options)}"
            )
        house_rules = updated_rules
    if conflicting_row_ids := sorted(house_rules.excluded_rows & dict(house_rules.fixed_scores).keys()):
        raise MalformedError(f"points names {conflicting_row_ids[0]}, which without leaves off")
    return house_rules.build_ruleset()


def is_canonical_text(rules_text: object) -> bool:
    """Return whether `rules_text` is a rule set text in canonical form."""
    try:
        return isinstance(rules_text, str) and parse_ruleset(rules_text).id == rules_text
    except MalformedError:
        return False


def _resolve_base_ruleset(base_names: list[str]) -> Ruleset:
    rulesets_by_name = {normalize_name(rules.id): rules for rules in RULESETS.values()}
    for base_name in base_names:
        if normalize_name(base_name) in OPTION_PARSERS:
            raise MalformedError(f"{normalize_name(base_name)} has no value; give it one after =")
        if normalize_name(base_name) not in rulesets_by_name:
            raise MalformedError(f"there is no rule set {base_name!r:.40}; there is {', '.join(RULESETS)}")
    if len(base_names) != 1:
        raise MalformedError(f"the rules must name just one of {', '.join(RULESETS)}")
    return rulesets_by_name[normalize_name(base_names[0])]


_SHORT_GAME_LOWER_ROWS = ("full_straight", "tower", "chance", "maxi_yatzy")
SHORT_GAME = replace(
    HouseRules.from_ruleset(MAXI),
    excluded_rows=frozenset(row.id for row in MAXI.rows if not row.is_upper and row.id not in _SHORT_GAME_LOWER_ROWS),
).build_ruleset()
# The presets listed on the New game page.
PRESETS: Mapping[str, Ruleset] = MappingProxyType({**RULESETS, "short": SHORT_GAME})


# Rules of printed score sheets and other programs, keyed by country code or by name.
REGIONAL_RULESETS: Mapping[str, Ruleset] = MappingProxyType(
    {
        "dk": parse_ruleset(
            "maxi-classic,bonus=50@84,without=five_of_a_kind+tower,points=full_straight:30+maxi_yatzy:50"
        ),
        "se": parse_ruleset("yatzy,groups=any"),
        "de": parse_ruleset("american,jokers=free,extra=50"),
        "nl": parse_ruleset("american,jokers=off"),
        "yacht": parse_ruleset(
            "yatzy,bonus=off,without=one_pair+two_pairs+three_of_a_kind,points=small_straight:30+large_straight:30"
        ),
    }
)


def find_preset_name(rules: Ruleset) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset.id == rules.id), None)
