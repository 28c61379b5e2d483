"""Decides whose feedback goes under which name. Moodle and Canvas skip any other name in silence."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.base import Catalogue, listed
from grader.base.archives import FEEDBACK_MARK, zip_of
from grader.model import Address, Gradebook, Status, StudentResult, name_with_id
from grader.reports.returning.canvas import in_place_of_attachment

Pages = Callable[[Gradebook], Mapping[str, bytes]]
"""Gives each student's page by its file's name, in the students' order."""

_NEXT_STEP = {
    "Moodle": "In Moodle, choose: Upload multiple feedback files in a zip.",
    "Canvas": "In Canvas, choose: Re-Upload Submissions. Each upload adds a comment.",
    "": "The download is neither Moodle's nor Canvas's, so each page is named after its student.",
}


class FeedbackZip(NamedTuple):
    data: bytes
    summary: str
    warnings: list[str]


def pack_feedback(
    gradebook: Gradebook, addresses: Mapping[str, Sequence[Address]], render: Pages, catalogue: Catalogue
) -> FeedbackZip:
    """`addresses` are by the students' ids."""
    system = next((address.system for own in addresses.values() for address in own), "")
    told: dict[str, list[StudentResult]] = defaultdict(list)
    readers = _readers(gradebook, addresses, system, told) if system else list(gradebook.students)
    pages = render(replace(gradebook, students=tuple(readers)))
    files = {}
    for student, (name, page) in zip(readers, pages.items(), strict=True):
        if system == "Moodle":
            # Every version takes the folder's name with a last underscore, and the older need it.
            name = f"{addresses[student.id][0].prefix}_assignsubmission_file_/feedback.html"
        elif system == "Canvas":
            name, page = in_place_of_attachment(addresses[student.id], gradebook, student, page, catalogue)
        files[name] = page
        if student.status is Status.NEEDS_REVIEW:
            told["Still to be reviewed, so their feedback has no score"].append(student)
    warnings = [
        f"{what}: {listed((name_with_id(each.name, each.id) for each in students), 200)}."
        for what, students in told.items()
    ]
    summary = f"Feedback files: {len(files)}. {_NEXT_STEP[system]}"
    return FeedbackZip(zip_of(files, comment=FEEDBACK_MARK), summary, warnings)


def _readers(
    gradebook: Gradebook,
    addresses: Mapping[str, Sequence[Address]],
    system: str,
    told: dict[str, list[StudentResult]],
) -> list[StudentResult]:
    """A group has one address, so its first member stands for all."""
    groups: dict[str, list[StudentResult]] = defaultdict(list)
    for student in gradebook.students:
        own = addresses.get(student.id, ())
        if own and own[0].system == system:
            groups[own[0].prefix].append(student)
        else:
            told[f"Not in the zip, since {system} takes feedback only on files handed in there"].append(
                student
            )
    readers = []
    for first, *others in groups.values():
        if all(member.exercises == first.exercises for member in others):
            readers.append(replace(first, name=", ".join(member.name for member in (first, *others))))
        else:
            what = "Not in the zip, since a group gets one file and their results differ. Use --feedback DIR"
            told[what] += [first, *others]
    return readers
