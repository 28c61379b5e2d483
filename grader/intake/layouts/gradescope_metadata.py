"""Who made each submission in a Gradescope export, and when."""

from typing import Any

import yaml

from grader.base import File, UsageError
from grader.base.moments import read_moment
from grader.intake.files.sources import text_of
from grader.intake.layouts.handins import Place
from grader.model import Lateness


def submitters(data: bytes) -> dict[str, list[Place]]:
    """A place for each member, with no file, by the submission's folder."""
    try:
        submissions = yaml.load(text_of(data), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [_person(person, folder, submission) for person in submission.get(":submitters") or ()]
            for folder, submission in submissions.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise UsageError(
            "submission_metadata.yml is not as Gradescope writes it, so nobody's name is known. "
            "Export the submissions again."
        ) from error


def _person(person: dict[str, str], folder: str, submission: dict[str, Any]) -> Place:
    name, sid, email = (person.get(key, "").strip() for key in (":name", ":sid", ":email"))
    id = next(
        text
        for text in (sid, email, folder.removeprefix("submission_"), folder)
        if text not in ("", "~", "null")
    )
    time = submission.get(":created_at", "")
    # Rails may write a time as an object.
    moment = read_moment(time.get("utc", "") if isinstance(time, dict) else time)
    return Place(
        id,
        name or id,
        File(""),
        system="Gradescope",
        lateness=Lateness(handed_in=moment) if moment else None,
        aliases=tuple(text for text in (sid, email) if text not in ("", "~", "null")),
    )
