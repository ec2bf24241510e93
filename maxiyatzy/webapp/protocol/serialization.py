"""The JSON form of the protocol's dataclasses: an object with the class's fields, and its name as `kind`.

`tools/generate_types.py` derives the web page's types by the same rules.
"""

import json
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from maxiyatzy.rules.errors import MalformedError

ACTION_FIELDS = ("action", "paging_actions")  # sent only as a boolean; the page reports a press by the control's id
_MAX_NUMBER = 2**53
_get_field_types = cache(get_type_hints)


def encode_json(message: object) -> str:
    return json.dumps(message, default=_encode_object)


def _encode_object(value: object) -> object:
    if isinstance(value, Enum):
        return value.value
    json_fields = {name: item is not None if name in ACTION_FIELDS else item for name, item in vars(value).items()}
    return {"kind": type(value).__name__, **json_fields}


def decode_value(json_value: Any, expected_type: Any) -> Any:
    """Convert the untrusted `json_value` to `expected_type`, or raise `MalformedError`.

    A dataclass's fields with defaults may be missing. Every other difference from the declaration is an error.
    """
    type_arguments = get_args(expected_type)
    if isinstance(expected_type, UnionType):
        for member_type in type_arguments:
            if _has_json_shape(json_value, member_type):
                return decode_value(json_value, member_type)
    elif _has_json_shape(json_value, expected_type):
        if isinstance(json_value, list):
            item_types = type_arguments[:1] * len(json_value) if ... in type_arguments else type_arguments
            return tuple(map(decode_value, json_value, item_types))
        if isinstance(json_value, dict):
            field_types = _get_field_types(expected_type)
            names = json_value.keys() - {"kind"}
            return expected_type(**{name: decode_value(json_value[name], field_types[name]) for name in names})
        return json_value
    raise MalformedError(f"value={json_value!r:.60} is not a valid {expected_type}")


def _has_json_shape(json_value: Any, expected_type: Any) -> bool:
    if is_dataclass(expected_type):
        if not isinstance(json_value, dict) or json_value.get("kind") != getattr(expected_type, "__name__", None):
            return False
        required_names = {field.name for field in fields(expected_type) if field.default is MISSING}
        return required_names <= json_value.keys() - {"kind"} <= {field.name for field in fields(expected_type)}
    if get_origin(expected_type) is tuple:
        item_types = get_args(expected_type)
        return isinstance(json_value, list) and (... in item_types or len(json_value) == len(item_types))
    if expected_type in (int, float):
        return type(json_value) in (int, expected_type) and bool(abs(json_value) <= _MAX_NUMBER)
    return type(json_value) is expected_type
