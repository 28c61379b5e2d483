"""Carries frozen data as JSON, field by field, so that no new field can be left behind."""

import base64
import dataclasses
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any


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


def unpack(packed: object, classes: Iterable[type]) -> Any:
    """`classes` are the dataclasses and enums that may occur."""
    makers: dict[str, Callable[..., object]] = {
        kind.__name__: kind for kind in (*classes, dict, Decimal, Fraction)
    }
    makers["bytes"] = base64.b64decode

    def rebuilt(part: object) -> object:
        if isinstance(part, list):
            return tuple(map(rebuilt, part))
        if not isinstance(part, dict):
            return part
        [(name, content)] = part.items()
        if isinstance(content, dict):
            return makers[name](**{key: rebuilt(item) for key, item in content.items()})
        return makers[name](content)

    return rebuilt(packed)
