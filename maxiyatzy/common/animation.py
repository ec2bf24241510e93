"""Easing functions and a scheduler for animations."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass

Easing = Callable[[float], float]


def apply_linear_easing(progress: float) -> float:
    return progress


def apply_ease_out(progress: float) -> float:
    return 1 - (1 - progress) ** 3


def apply_ease_in_out(progress: float) -> float:
    return progress * progress * (3 - 2 * progress)


def apply_ease_out_back(progress: float) -> float:
    """Return the eased `progress`, which slightly overshoots 1 before ending at 1."""
    return 1 + 2.7 * (progress - 1) ** 3 + 1.7 * (progress - 1) ** 2


def apply_pulse_easing(progress: float) -> float:
    """Return a value that rises from 0 to 1 and falls to 0 as `progress` goes from 0 to 1."""
    return math.sin(math.pi * progress**0.7)


def interpolate_linear(start_value: float, end_value: float, fraction: float) -> float:
    return start_value + (end_value - start_value) * fraction


@dataclass
class _Animation:
    """The state of one running animation."""

    on_progress: Callable[[float], object]
    duration_s: float
    easing: Easing
    elapsed_s: float
    on_complete: Callable[[], object] | None


class Animator:
    """Runs animations by key. Starting an animation replaces any running one with the same key."""

    def __init__(self) -> None:
        self._animations: dict[Hashable, _Animation] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._animations)

    def start_animation(
        self,
        key: Hashable,
        duration_s: float,
        on_progress: Callable[[float], object],
        easing: Easing = apply_ease_out,
        delay_s: float = 0.0,
        on_complete: Callable[[], object] | None = None,
    ) -> None:
        """Call `on_progress` with the eased progress for `duration_s`, then call `on_complete`.

        The animation starts after `delay_s`.
        """
        self._animations[key] = _Animation(on_progress, duration_s, easing, -delay_s, on_complete)
        on_progress(easing(0))

    def schedule_callback(self, key: Hashable, delay_s: float, callback: Callable[[], object]) -> None:
        self.start_animation(key, delay_s, apply_linear_easing, on_complete=callback)

    def cancel_animation(self, key: Hashable) -> None:
        self._animations.pop(key, None)

    def cancel_all_animations(self) -> None:
        self._animations.clear()

    def advance_animations(self, delta_seconds: float) -> None:
        for key, animation in list(self._animations.items()):
            if self._animations.get(key) is not animation:
                continue
            animation.elapsed_s += delta_seconds
            if animation.elapsed_s > 0:
                animation.on_progress(animation.easing(min(animation.elapsed_s / animation.duration_s, 1)))
            if animation.elapsed_s >= animation.duration_s:
                del self._animations[key]
                if animation.on_complete:
                    animation.on_complete()


class AnimatedValue:
    """A float that animates toward `target` and reports each change to `on_change`."""

    def __init__(
        self, animator: Animator, initial_value: float, on_change: Callable[[float], object] = apply_linear_easing
    ) -> None:
        self._animator = animator
        self._on_change = on_change
        self.value = self.target = initial_value

    def animate_to_value(
        self, target_value: float, duration_s: float = 0.18, easing: Easing = apply_ease_out, delay_s: float = 0.0
    ) -> None:
        if target_value != self.target:
            start_value = self.value
            self.target = target_value
            self._animator.start_animation(
                self,
                duration_s,
                lambda progress: self._set_value(interpolate_linear(start_value, target_value, progress)),
                easing,
                delay_s,
            )

    def set_value_immediately(self, value: float) -> None:
        self._animator.cancel_animation(self)
        self.target = value
        self._set_value(value)

    def _set_value(self, value: float) -> None:
        self.value = value
        self._on_change(value)
