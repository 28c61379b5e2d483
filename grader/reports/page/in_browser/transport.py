"""Carries the model from the teacher's Python to the browser's, as JSON."""

from __future__ import annotations

import base64
import dataclasses
from collections.abc import Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from grader.model import exercise, language, program, run

_CLASSES = {
    name: value
    for module in (exercise, language, program, run)
    for name, value in vars(module).items()
    if isinstance(value, type)
}


def pack(value: object) -> object:
    """Whatever JSON lacks becomes an object with one key, the name of its type."""
    name = type(value).__name__
    if dataclasses.is_dataclass(value):
        return {name: {field.name: pack(getattr(value, field.name)) for field in dataclasses.fields(value)}}
    if isinstance(value, Enum):
        return {name: value.value}
    if isinstance(value, Decimal | Fraction):
        return {name: str(value)}
    if isinstance(value, bytes):
        return {name: base64.b64encode(value).decode()}
    if isinstance(value, Mapping):
        return {"dict": {key: pack(item) for key, item in value.items()}}
    return [pack(item) for item in value] if isinstance(value, tuple) else value


def unpack(packed: object) -> Any:
    if isinstance(packed, list):
        return tuple(map(unpack, packed))
    if not isinstance(packed, dict):
        return packed
    [(name, content)] = packed.items()
    if name == "bytes":
        return base64.b64decode(content)
    kind = dict if name == "dict" else _CLASSES[name]
    if isinstance(content, dict):
        return kind(**{key: unpack(item) for key, item in content.items()})
    return kind(content)
