"""One student's files, before anyone knows which exercise they are for."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.base import File, Message
from grader.model import Address, Lateness


class Place(NamedTuple):
    """Whose a file is."""

    id: str
    name: str
    file: File
    """With its path among that student's files."""
    attempt: float = 0
    """Higher is later."""
    note: Message | None = None
    system: str = ""
    """The LMS that gave the id, if one did."""
    is_loose: bool = False
    """The file lies in no folder, and its name is all that says whose it is."""
    address: Address | None = None
    lateness: Lateness | None = None
    aliases: tuple[str, ...] = ()


class Handin(NamedTuple):
    id: str
    name: str
    places: tuple[Place, ...] = ()

    @property
    def system(self) -> str:
        return self.places[0].system if self.places else ""

    @property
    def is_loose(self) -> bool:
        return bool(self.places) and all(place.is_loose for place in self.places)

    @property
    def addresses(self) -> tuple[Address, ...]:
        return tuple(dict.fromkeys(place.address for place in self.places if place.address))

    @property
    def lateness(self) -> Lateness | None:
        """Late, if any of the files is."""
        said = [place.lateness for place in self.places if place.lateness]
        return next((each for each in said if each.seconds != 0), said[0] if said else None)

    def attempts(self) -> list[list[File]]:
        """The latest first."""
        files: dict[float, list[File]] = {}
        for place in self.places:
            if place.file.name:
                files.setdefault(place.attempt, []).append(place.file)
        return [files[attempt] for attempt in sorted(files, reverse=True)]


def by_owner(places: Iterable[Place]) -> list[Handin]:
    """Equal ids under different names stay apart: Moodle numbers groups and people separately."""
    owned: dict[tuple[str, str], list[Place]] = {}
    for place in places:
        owned.setdefault((place.id, place.name), []).append(place)
    return [Handin(id, name, tuple(own)) for (id, name), own in owned.items()]
