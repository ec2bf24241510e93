"""Serializes a page's nodes as plain text, so that a change to a page gives a readable diff."""

from dataclasses import MISSING, fields, is_dataclass

from maxiyatzy.pages.core import actions, nodes

# Printed separately, or implied by the control's line.
_OMITTED_FIELDS = {"id", "label", "action", "spoken_text", "role"}


def format_page(page):
    lines = [
        f"{page.title}{_format_fields(page, excluded_fields=('title', 'header', 'body', 'footer', 'paging_actions'))}"
    ]
    for section in ("header", "body", "footer"):
        lines += [
            f"  {section}",
            *(f"    {line}" for node in getattr(page, section) for line in _format_node(node)),
        ] * bool(getattr(page, section))
    return "\n".join(lines) + "\n"


def _format_node(node):
    match node:
        case nodes.Text(text):
            return [f"{text!r}{_format_fields(node, excluded_fields=('text',))}"]
        case nodes.ScoreSheet(columns, lines):
            table_rows = [
                ["", *(f"{column.name} ({column.colour}{', on turn' * column.is_on_turn})" for column in columns)]
            ]
            table_rows += [[line.name, *map(_format_cell, line.cells)] for line in lines]
            return ["Sheet", *("  " + " | ".join(row).rstrip() for row in table_rows)]
        case nodes.LineChart(points, grid_lines, reference_value, spoken_text):
            marked_point_lines = [_format_control(point) for point in points if point.is_marked]
            grid_labels = [label for _, label in grid_lines]
            return [
                f"LineChart of {len(points)} over {grid_labels}, par {reference_value and round(reference_value, 1)}: "
                f"{spoken_text}",
                *marked_point_lines,
            ]
        case nodes.BarChart(spoken_text=spoken_text) | nodes.Gauge(spoken_text=spoken_text):
            return [f"{type(node).__name__}: {spoken_text}"]
        case nodes.DiceExampleTable(examples):
            return [f"Example: {example.spoken_text}" for example in examples]
        case nodes.ButtonGroup(keys, layout="keyboard"):
            return ["Keyboard: " + " ".join(key.label for key in keys)]
        case nodes.Calendar(weekdays, weeks):
            days = (day for week in weeks for day in week if day and day.action)
            return [f"Calendar {' '.join(weekdays)}", *(f"  {_format_control(day)}" for day in days)]
        case nodes.Control():
            return [
                _format_control(node),
                *(f"  {_format_control(child)}" for child in [getattr(node, "trailing_button", None)] if child),
            ]
    field_values = [getattr(node, field.name) for field in fields(node)]
    children = [
        child
        for value in field_values
        for child in (value if isinstance(value, tuple) else [value])
        if is_dataclass(child)
    ]
    return [
        f"{type(node).__name__}{_format_fields(node)}",
        *(f"  {line}" for child in children for line in _format_node(child)),
    ]


def _format_cell(cell):
    return f"{cell.value_text}{'*' * cell.is_corrected}{' →' * bool(cell.action)}"


def _format_control(control):
    flags_text = "".join(f" ({flag})" for flag in ("on", "recommended") if getattr(control, f"is_{flag}", False))
    action_text = f" → {_format_action(control.action)}" if control.action else ""
    return f"[{control.id}] {control.label}{flags_text}{action_text}"


def _format_action(action):
    match action:
        case tuple():
            return ", ".join(map(_format_action, action))
        case actions.OpenRoute(route):
            return f"open {type(route).__name__}"
        case actions.SendCommand(command):
            return f"send {type(command).__name__}"
        case actions.CallEffect(effect):
            return effect.__name__.strip("_")
    return type(action).__name__.lower()


def _format_fields(node, excluded_fields=()):
    """Format the fields of `node` that hold no child node and differ from their defaults, except `excluded_fields`."""
    field_value_pairs = (
        (field, getattr(node, field.name))
        for field in fields(node)
        if field.name not in {*_OMITTED_FIELDS, *excluded_fields}
    )
    assignments = [
        f"{field.name}={value!r}"
        for field, value in field_value_pairs
        if (field.default is MISSING or value != field.default)
        and not any(map(is_dataclass, value if isinstance(value, tuple) else [value]))
    ]
    if isinstance(node, nodes.ButtonGroup) and node.label:
        assignments.insert(0, repr(node.label))
    return f" ({', '.join(assignments)})" if assignments else ""
