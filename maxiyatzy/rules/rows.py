"""Scorecard rows and the dice patterns that they match."""

from dataclasses import dataclass

Dice = tuple[int, ...]
FACES = (1, 2, 3, 4, 5, 6)


@dataclass(frozen=True)
class SingleFace:
    """Matches every die that shows `face`."""

    face: int

    def match_dice(self, dice: Dice) -> Dice:
        return (self.face,) * dice.count(self.face)


@dataclass(frozen=True)
class FaceGroups:
    """Matches groups of equal dice, with `sizes` in descending order.

    The groups must have different faces unless `allows_same_face` is set.
    """

    sizes: tuple[int, ...]
    allows_same_face: bool = False

    def match_dice(self, dice: Dice) -> Dice:
        matched_dice: Dice = ()
        # A face that fills a large group also fills a smaller one, so greedily taking the highest face is optimal.
        for group_size in self.sizes:
            available_faces = (face for face in FACES if self.allows_same_face or face not in matched_dice)
            candidate_faces = [
                face for face in available_faces if dice.count(face) - matched_dice.count(face) >= group_size
            ]
            if not candidate_faces:
                return ()
            matched_dice += (max(candidate_faces),) * group_size
        return matched_dice


@dataclass(frozen=True)
class Straight:
    """Matches one die of each of `faces`."""

    faces: Dice

    def match_dice(self, dice: Dice) -> Dice:
        return self.faces if set(self.faces) <= set(dice) else ()


@dataclass(frozen=True)
class ConsecutiveRun:
    """Matches `length` consecutive faces, starting at any face."""

    length: int

    def match_dice(self, dice: Dice) -> Dice:
        start_indices = reversed(range(len(FACES) - self.length + 1))
        candidate_runs = (FACES[start_index : start_index + self.length] for start_index in start_indices)
        return next((run for run in candidate_runs if set(run) <= set(dice)), ())


@dataclass(frozen=True)
class AllDiceWithGroup:
    """Matches all the dice if at least `size` of them are equal."""

    size: int

    def match_dice(self, dice: Dice) -> Dice:
        return dice if any(dice.count(face) >= self.size for face in FACES) else ()


@dataclass(frozen=True)
class AnyDice:
    """Matches all the dice, regardless of their faces."""

    def match_dice(self, dice: Dice) -> Dice:
        return dice


@dataclass(frozen=True)
class Row:
    """A scorecard row. It scores the sum of the dice that `pattern` matches, or `fixed_score` if that is set."""

    id: str
    pattern: SingleFace | FaceGroups | Straight | ConsecutiveRun | AllDiceWithGroup | AnyDice
    example: Dice
    fixed_score: int | None = None
    is_celebrated: bool = False  # matching dice trigger a celebration when they land

    @property
    def is_upper(self) -> bool:
        return isinstance(self.pattern, SingleFace)

    @property
    def has_several_groups(self) -> bool:
        return isinstance(self.pattern, FaceGroups) and len(self.pattern.sizes) > 1

    @property
    def can_have_fixed_score(self) -> bool:
        return not isinstance(self.pattern, SingleFace | AnyDice)

    @property
    def is_major_pattern(self) -> bool:
        """Whether the pattern uses every die, or requires all but one of them to be equal."""
        dice_count = len(self.example)
        match self.pattern:
            case FaceGroups(group_sizes):
                return sum(group_sizes) == dice_count or group_sizes[0] == dice_count - 1
            case AllDiceWithGroup(group_size):
                return group_size == dice_count - 1
            case Straight() | ConsecutiveRun():
                return len(self.pattern.match_dice(self.example)) == dice_count
        return False

    @property
    def grouped_example(self) -> list[tuple[int, int]]:
        """The matched dice of `example`, as `(face, group index)` pairs."""
        matched_dice = self.pattern.match_dice(self.example)
        match self.pattern:
            case FaceGroups():
                distinct_faces = list(dict.fromkeys(matched_dice))
                return [(face, distinct_faces.index(face)) for face in matched_dice]
            case AllDiceWithGroup(group_size):
                return [(face, int(matched_dice.count(face) >= group_size)) for face in matched_dice]
        return [(face, 0) for face in matched_dice]

    def score_dice(self, dice: Dice) -> int:
        matched_dice = self.pattern.match_dice(dice)
        return self.fixed_score if matched_dice and self.fixed_score is not None else sum(matched_dice)
