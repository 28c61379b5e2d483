"""Who made each submission in a Gradescope export."""

import yaml

from grader.base import UsageError
from grader.intake.files.sources import text_of


def submitters(data: bytes) -> dict[str, list[tuple[str, str]]]:
    """Each member's id and name, by the submission's folder."""
    try:
        submissions = yaml.load(text_of(data), Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: [_person(person, folder) for person in submission.get(":submitters") or ()]
            for folder, submission in submissions.items()
        }
    except (yaml.YAMLError, AttributeError, TypeError) as error:
        raise UsageError(
            "submission_metadata.yml is not as Gradescope writes it, so nobody's name is known. "
            "Export the submissions again."
        ) from error


def _person(person: dict[str, str], folder: str) -> tuple[str, str]:
    name, sid, email = (person.get(key, "").strip() for key in (":name", ":sid", ":email"))
    id = next(
        text
        for text in (sid, email, folder.removeprefix("submission_"), folder)
        if text not in ("", "~", "null")
    )
    return id, name or id
