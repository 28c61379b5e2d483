"""Points in time, as people and Ruby write them."""

import re
from datetime import datetime


def read_moment(text: str) -> datetime | None:
    """From `2026-03-01 23:59 +01:00`. Without its time zone, a time is no moment."""
    match = re.fullmatch(
        r"(\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d)?)(?:\.\d+)? ?(?:Z|UTC|([-+]\d\d):?(\d\d))", text
    )
    try:
        return datetime.fromisoformat(f"{match[1]}{match[2] or '+00'}:{match[3] or '00'}") if match else None
    except ValueError:
        return None
