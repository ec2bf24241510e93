"""Hit targets: the rectangle, press handler and accessible label of each pressable element."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from maxiyatzy.common.geometry import Rect
from maxiyatzy.common.i18n import _
from maxiyatzy.pages.core.nodes import ControlRole

PressHandler = Callable[[], object]


class TargetStatus(Enum):
    """The interaction state of a hit target."""

    ENABLED = auto()
    SELECTED = auto()
    UNAVAILABLE = auto()  # a press only shows the rejection reason
    AWAITING_CONFIRMATION = auto()  # pressed once; a second press confirms

    @classmethod
    def from_selected(cls, is_selected: bool) -> "TargetStatus":
        return cls.SELECTED if is_selected else cls.ENABLED


@dataclass(frozen=True)
class HitTarget:
    """A pressable element. `id` identifies it in code, and `label` is the text for the player."""

    id: str
    rect: Rect
    on_press: PressHandler
    label: str
    role: ControlRole = ControlRole.BUTTON
    status: TargetStatus = TargetStatus.ENABLED
    radius: float = 12
    is_scrollable: bool = False
    # Pointer-only targets that are too small for touch; they take priority in hit tests.
    subtargets: tuple["HitTarget", ...] = ()

    @property
    def is_available(self) -> bool:
        return self.status is not TargetStatus.UNAVAILABLE

    @property
    def spoken_text(self) -> str:
        spoken_label = self.role.format_spoken_label(self.label, self.status is TargetStatus.SELECTED)
        if self.status is TargetStatus.AWAITING_CONFIRMATION:
            return f"{spoken_label}, " + _("Press again to write it")
        return spoken_label
