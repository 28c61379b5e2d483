"""A decision, as the screen says it and as its form holds it."""

from fractions import Fraction

from grader.base.yaml.dumping import dump_yaml
from grader.gradebook import Decision, definition_of
from grader.model import Lateness

_TITLES = {
    "files": "Grade {file}",
    "scores": "Score set to {score}",
    "adjust": "Adjusted by {points}",
    "dropped": "The case {case} is dropped",
    "late": "Late: {penalty}{days}",
    "late_rules": "Late rule: {per_day} a day",
    "extensions": "Extension of {days}",
    "marks": "{item}: {level}{score}",
    "levels": "{item}: “{level}” is worth {score}",
    "comments": "“{text}”",
}


def form_values(decision: Decision) -> dict[str, str]:
    """Without whom it is about, which the request says by a handle."""
    return {
        key: dump_yaml(value).split()[0] if isinstance(value, Fraction) else str(value)
        for key, value in definition_of(decision).items()
        if key not in ("student", "exercise", "work", "file")
    } | ({} if decision.exercise else {"everywhere": "on"})


def how_late(lateness: Lateness) -> str:
    hours, minutes = divmod((lateness.seconds or 0) // 60, 60)
    counts = {"d": hours // 24, "h": hours % 24, "min": minutes}
    return " ".join(["Late", *(f"{count} {unit}" for unit, count in counts.items() if count)])


def in_words(decision: Decision) -> str:
    values = {key.name: "" for key in decision.yaml_keys()} | form_values(decision)
    values["file"] = getattr(decision, "file", "")
    if days := values.get("days"):
        values["days"] += " day" if days == "1" else " days"
    if values.get("points", "-")[0] != "-":
        values["points"] = "+" + values["points"]
    return _TITLES.get(decision.SECTION, decision.SECTION).format_map(values)
