"""Finds the controls in a page."""

from collections.abc import Iterator
from dataclasses import is_dataclass

from maxiyatzy.pages.core.nodes import Action, ActionStep, Control, Page


def iter_controls(page_element: object) -> Iterator[Control]:
    """Yield every control in `page_element`, recursively, including disabled controls."""
    if isinstance(page_element, Control):
        yield page_element
    if isinstance(page_element, tuple):
        for child in page_element:
            yield from iter_controls(child)
    elif is_dataclass(page_element) and not isinstance(page_element, ActionStep):
        for field_value in vars(page_element).values():
            yield from iter_controls(field_value)


def find_control(page: Page, control_id: str) -> Control | None:
    return next((control for control in iter_controls(page) if control.id == control_id), None)


def find_control_action(page: Page, control_id: str) -> Action | None:
    control = find_control(page, control_id)
    return control.action if control else None
