"""Factory functions for commonly used page nodes."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence

from maxiyatzy.common.i18n import _
from maxiyatzy.entities.people import Person
from maxiyatzy.pages.core.actions import ReplaceRoute, ScrollTo
from maxiyatzy.pages.core.nodes import (
    Action,
    BotAvatar,
    Button,
    ButtonGroup,
    ChartPoint,
    ControlRole,
    Icon,
    LineChart,
    ListItem,
    Node,
    ResultMark,
    StatTiles,
    Text,
)
from maxiyatzy.pages.core.route import Route
from maxiyatzy.text import player_text

_MAX_NAME_WIDTH_EMS = 8


def flatten_nodes(*node_groups: Node | Iterable[Node] | None) -> tuple[Node, ...]:
    """Concatenate `node_groups`, each a node or an iterable of nodes, into one tuple, skipping None."""
    return tuple(
        node
        for node_group in node_groups
        if node_group
        for node in (node_group if isinstance(node_group, Iterable) else [node_group])
    )


def build_heading(text: str) -> Text:
    return Text(text, "good", is_bold=True, scale=1.08, is_heading=True)


def build_note(text: str, is_centred: bool = False) -> Text:
    return Text(text, "faint", is_small=True, is_centred=is_centred)


def build_warning(text: str) -> Text:
    return Text(text, "bad", is_bold=True, is_small=True)


def build_button_group(*buttons: Button | None, label: str = "", spoken_label: str = "") -> ButtonGroup:
    return ButtonGroup(tuple(filter(None, buttons)), label, spoken_label)


def build_primary_button(button_id: str, action: Action, label: str) -> Button:
    return Button(button_id, action, label, variant="main")


def build_icon_button(
    button_id: str, action: Action, label: str, icon: Icon, role: ControlRole = ControlRole.BUTTON
) -> Button:
    return Button(button_id, action, label, role=role, icon=icon, is_icon_only=True, flex_grow=0)


def build_radio_button(button_id: str, action: Action, label: str, is_on: bool) -> Button:
    return Button(button_id, action, label, role=ControlRole.CHOICE, is_on=is_on)


def build_toggle_button(button_id: str, toggle_action: Action, label: str, is_on: bool) -> Button:
    return Button(
        button_id, toggle_action, label, role=ControlRole.SWITCH, is_on=is_on, icon="check" if is_on else "unticked"
    )


def build_person_buttons(
    people: Iterable[Person], make_action: Callable[[Person], Action], label_prefix: str = ""
) -> list[Button]:
    labelled_people = ((person, label_prefix + player_text.format_player_name(person.name)) for person in people)
    return [
        Button(
            f"person {person.name}",
            make_action(person),
            label,
            label_width_ems=_MAX_NAME_WIDTH_EMS,
            sizing_labels=(label,),
        )
        for person, label in labelled_people
    ]


def build_stepper(label: str, get_route_at_offset: Callable[[int], Route], id_suffix: str = "") -> ButtonGroup:
    """Build a stepper that replaces the open route with `get_route_at_offset(-1)` or `get_route_at_offset(1)`."""
    return build_action_stepper(label, lambda offset: ReplaceRoute(get_route_at_offset(offset)), id_suffix)


def build_action_stepper(label: str, get_action_at_offset: Callable[[int], Action], id_suffix: str) -> ButtonGroup:
    """Build previous and next buttons around `label`. `id_suffix` distinguishes steppers on the same page."""
    previous_button = build_icon_button(
        f"previous {id_suffix}".strip(), get_action_at_offset(-1), _("Previous"), "back", ControlRole.STEP
    )
    next_button = build_icon_button(
        f"next {id_suffix}".strip(), get_action_at_offset(1), _("Next"), "forward", ControlRole.STEP
    )
    return ButtonGroup((previous_button, next_button), label, layout="stepper")


def build_tabs(
    labels_by_tab: Mapping[str, str], selected_tab: str, get_tab_route: Callable[[str], Route]
) -> ButtonGroup:
    tab_buttons = (
        Button(
            f"tab {tab}",
            (ReplaceRoute(get_tab_route(tab)), ScrollTo()),
            label,
            role=ControlRole.TAB,
            is_on=tab == selected_tab,
        )
        for tab, label in labels_by_tab.items()
    )
    return ButtonGroup(tuple(tab_buttons), layout="tabs")


def build_stat_tiles(*values_and_captions: tuple[str, str]) -> StatTiles:
    return StatTiles(values_and_captions)


def build_score_item(
    item_id: str,
    action: Action | None,
    name: str,
    detail: str,
    points: int,
    rank: int = 0,
    colour: str = "",
    trailing_button: Button | None = None,
    avatar: BotAvatar | None = None,
) -> ListItem:
    label = ", ".join(filter(None, (str(rank or ""), name, detail, str(points))))
    return ListItem(
        item_id,
        action,
        label,
        role=ControlRole.LINE,
        name=name,
        detail=detail,
        value_text=str(points),
        rank=rank,
        colour=colour,
        trailing_button=trailing_button,
        avatar=avatar,
    )


def build_task_item(
    name: str, detail: str, is_done: bool | None, item_id: str = "", action: Action | None = None
) -> ListItem:
    """Build a list item with a result mark. `is_done` is None if the task hasn't been attempted."""
    status_text = {True: _("Solved"), False: _("Not solved yet"), None: ""}[is_done]
    label = ", ".join(filter(None, (name, detail, status_text)))
    return ListItem(
        item_id, action, label, role=ControlRole.LINE, name=name, detail=detail, result_mark=get_result_mark(is_done)
    )


def get_result_mark(is_right: bool | None) -> ResultMark:
    return "untried" if is_right is None else "right" if is_right else "wrong"


def build_line_chart(
    points: Sequence[ChartPoint], reference_value: float | None, format_value: Callable[[float], str]
) -> LineChart:
    point_values = [point.value for point in points]
    axis_values = point_values if reference_value is None else [*point_values, reference_value]
    grid_lines = tuple((tick, format_value(tick)) for tick in _compute_axis_ticks(min(axis_values), max(axis_values)))
    template = _("A chart that goes from {first} to {last}. Its lowest point is {lowest}, and its highest {highest}.")
    summary_values = {
        "first": point_values[0],
        "last": point_values[-1],
        "lowest": min(point_values),
        "highest": max(point_values),
    }
    spoken_text = template.format(**{name: format_value(value) for name, value in summary_values.items()})
    return LineChart(tuple(points), grid_lines, reference_value, spoken_text)


def _compute_axis_ticks(min_value: float, max_value: float) -> list[float]:
    """Return two to five round tick values that span `min_value` to `max_value`."""
    value_range = max(max_value - min_value, max_value * 0.04, 1e-3)
    magnitude = 10 ** math.floor(math.log10(value_range / 3))
    tick_interval = next(magnitude * factor for factor in (1, 2, 5, 10) if value_range / (magnitude * factor) <= 3)
    last_index = math.ceil(max_value / tick_interval - 1e-9)
    return [
        index * tick_interval
        for index in range(min(math.floor(min_value / tick_interval), last_index - 1), last_index + 1)
    ]
