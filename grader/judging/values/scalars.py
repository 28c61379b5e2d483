"""Dates, times, durations, periods and intervals, each in one spelling whichever library made it."""

import datetime
import re
from typing import Any

from grader.judging.values.data import Data, Spelling

_MOMENT = (
    r"(-?\d{4,20})(-\d\d)?(-\d\d)?"
    r"(?:[T ](\d\d)(:\d\d)?(:\d\d)?(\.\d{1,20})?(Z|[+-]\d\d:\d\d[:.\d]{0,10})?)?"
)
_DURATION = r"(-)?(?:(\d{1,20}) days?,? ?)?(?:(\d{1,20}):(\d\d):(\d\d)(?:\.(\d{1,9}))?)?"
_BILLION = 10**9


class Scalar(Data):
    def __init__(self, name: str, *arguments: Any) -> None:
        self.type_name = self.name = name
        self.arguments = arguments

    def parts(self) -> tuple[Any, ...]:
        return self.name, *self.arguments

    def spelling(self) -> Spelling:
        return self.name, self.arguments, {}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Scalar) and self.parts() == other.parts()

    def __hash__(self) -> int:
        return hash(self.parts())


def moment(*arguments: Any) -> Scalar:
    """Of ISO text, or of the numbers that `datetime` takes. A date is its own midnight."""
    text = arguments[0] if len(arguments) == 1 else datetime.datetime(*arguments).isoformat()
    if not (found := re.fullmatch(_MOMENT, text)):
        raise ValueError("a date is written as '2024-03-31' or '2024-03-31 14:30:00'")
    year, month, day, hour, minute, second, fraction, zone = found.groups("")
    date = year + (month or "-01") + (day or "-01")
    time = f"{hour or '00'}{minute or ':00'}{second or ':00'}{fraction.rstrip('0').rstrip('.')}"
    time += zone.replace("Z", "+00:00")
    return Scalar("datetime", date if time == "00:00:00" else f"{date} {time}")


def time_of_day(*arguments: Any) -> Scalar:
    is_text = len(arguments) == 1 and isinstance(arguments[0], str)
    time = datetime.time.fromisoformat(*arguments) if is_text else datetime.time(*arguments)
    return Scalar("time", time.isoformat())


def duration(*arguments: Any, **units: float) -> Scalar:
    """Of our own spelling, or of the numbers that `timedelta` takes."""
    if len(arguments) != 1 or not isinstance(arguments[0], str):
        return nanoseconds(datetime.timedelta(*arguments, **units) // datetime.timedelta.resolution * 1000)
    if not (found := re.fullmatch(_DURATION, arguments[0])):
        raise ValueError("a duration is written as '2 days', '01:30:00' or '2 days 01:30:00'")
    sign, *counts, fraction = found.groups("")
    seconds = sum(int(count or 0) * size for count, size in zip(counts, (86_400, 3600, 60, 1), strict=True))
    return nanoseconds((seconds * _BILLION + int(fraction.ljust(9, "0"))) * (-1 if sign else 1))


def nanoseconds(count: int) -> Scalar:
    seconds, fraction = divmod(abs(count), _BILLION)
    days, seconds = divmod(seconds, 86_400)
    time = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    time += f".{fraction:09}".rstrip("0").rstrip(".")
    return Scalar("timedelta", f"{'-' * (count < 0)}{days} days {time}".removesuffix(" 00:00:00"))


def interval(left: Any, right: Any, closed: str = "right") -> Scalar:
    if closed not in ("right", "left", "both", "neither"):
        raise ValueError("an interval is closed 'right', 'left', 'both' or 'neither'")
    return Scalar("Interval", left, right, closed)


def period(text: str) -> Scalar:
    if not isinstance(text, str):
        raise ValueError("a period is written as it prints, such as '2024-03'")
    return Scalar("Period", text)
