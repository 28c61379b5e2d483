"""What pip has installed for a Python, read from its folders: that Python need not be the grader's."""

import re
from collections.abc import Iterable
from functools import lru_cache
from importlib.metadata import Distribution, distributions

from grader.model import requirement_name
from grader.running.languages.package_stamps import linked_projects

_MODULE_IN_RECORD = re.compile(r"(?m)^([A-Za-z]\w*)(?:/[^,\n]*)?\.(?:py|(?:[\w-]+\.)?(?:so|pyd)),")


def installed(requirement: str, folders: Iterable[str]) -> Distribution | None:
    path = [place for folder in folders for place in (folder, *linked_projects(folder))]
    return next(iter(distributions(name=requirement_name(requirement), path=path)), None)


def modules_of(distribution: Distribution) -> frozenset[str]:
    """The names to import it by, such as `sklearn` for scikit-learn."""
    listed = (distribution.read_text("top_level.txt") or "").split()
    recorded = _MODULE_IN_RECORD.findall(distribution.read_text("RECORD") or "")
    names = frozenset(name for name in listed or recorded if name.isidentifier() and name[0] != "_")
    # Debian and an editable install may list no files.
    return names or frozenset([requirement_name(distribution.name).replace("-", "_")])


@lru_cache(maxsize=64)
def offered_modules(requirements: tuple[str, ...], folders: tuple[str, ...]) -> dict[str, frozenset[str]]:
    """The modules of these packages and of all that they need, each with those that its own package needs."""
    modules: dict[str, frozenset[str]] = {}
    needs: dict[str, list[str]] = {}
    pending = list(map(requirement_name, requirements))
    for name in pending:
        if name not in modules and (found := installed(name, folders)):
            modules[name] = modules_of(found)
            needs[name] = [requirement_name(each) for each in found.requires or () if "extra" not in each]
            pending += needs[name]
    return {
        module: frozenset(each for needed in needs[name] for each in modules.get(needed, ()))
        for name in modules
        for module in modules[name]
    }
