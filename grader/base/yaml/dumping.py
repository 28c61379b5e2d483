"""Writes YAML as a teacher would, in a form that reads back exactly."""

import sys
from decimal import Decimal
from fractions import Fraction

import yaml


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def ignore_aliases(self, data: object) -> bool:
        return True


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    style = None
    if any(sign in text for sign in "\x85\u2028\u2029") or text.endswith("\n\n") or text.isspace():
        # A block would change these line breaks, or hide them among the blank lines around it.
        style = '"'
    elif "\n" in text:
        style = "|"
    elif text.startswith("'") or "\\n" in text:
        # Easier to read than doubled single quotes; and a bare `\n` gets a warning.
        style = '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


def _short_list(dumper: _Dumper, items: tuple[object, ...]) -> yaml.Node:
    return dumper.represent_sequence("tag:yaml.org,2002:seq", items, flow_style=True)


def _number(dumper: _Dumper, number: float | Decimal | Fraction) -> yaml.Node:
    exact = Fraction(str(number))
    if exact.denominator == 1:
        return dumper.represent_int(exact.numerator)
    decimal = Decimal(exact.numerator) / exact.denominator
    if Fraction(decimal) != exact:
        return _text(dumper, str(exact))
    return dumper.represent_scalar("tag:yaml.org,2002:float", format(decimal, "f"))


_Dumper.add_representer(str, _text)
_Dumper.add_representer(tuple, _short_list)
_Dumper.add_representer(float, _number)
_Dumper.add_representer(Decimal, _number)
_Dumper.add_representer(Fraction, _number)


def dump_yaml(value: object, ascii_only: bool = False, on_one_line: bool = False) -> str:
    """A tuple is written in brackets, and a list with dashes."""
    return yaml.dump(
        value,
        Dumper=_Dumper,
        allow_unicode=not ascii_only,
        sort_keys=False,
        width=sys.maxsize,
        default_flow_style=on_one_line,
    )
