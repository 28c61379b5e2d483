"""A course's `packages` on the page: Pyodide's own builds, from its CDN or copied into the site."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from pathlib import Path

from grader.base import UsageError
from grader.model import requirement_name
from grader.publish.page.assets import COPIES, pinned_assets

CDN = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
_SECONDS_TO_ANSWER = 60


@cache
def pyodide_packages() -> dict[str, list[str]]:
    """By name: the version, then the modules. As in `pyodide-lock.json`, which is seldom at hand."""
    rows = Path(__file__).with_name("pyodide_packages.txt").read_text(encoding="utf-8").splitlines()
    return {name: facts for name, *facts in map(str.split, rows)}


def modules_on_page(requirements: Iterable[str]) -> set[str]:
    return {
        module for each in requirements for module in pyodide_packages().get(requirement_name(each), [])[1:]
    }


def package_warnings(requirements: Iterable[str]) -> list[str]:
    from packaging.requirements import Requirement

    warnings = []
    for requirement in requirements:
        name = requirement_name(requirement)
        if name not in pyodide_packages():
            warnings.append(
                f"Pyodide, the page's Python, lacks {name}. A program that imports it is not judged there."
            )
        elif not Requirement(requirement).specifier.contains(version := pyodide_packages()[name][0], True):
            warnings.append(f"The course asks for {requirement}, but the page's Python has {version}.")
    return warnings


def packages_address(assets: Collection[str]) -> str:
    """Where the page finds them: among its own files, if they were copied."""
    if any(path.endswith(".whl") for path in assets):
        return f"./{COPIES}{_folder()}/"
    return CDN.format(version=_folder().partition("@")[2])


def copy_packages(
    requirements: Iterable[str], assets: Mapping[str, bytes], earlier: Path | None, may_download: bool
) -> dict[str, bytes]:
    """With all that they need, from an `earlier` page or else from the CDN. Raises `UsageError`."""
    locked = json.loads(assets[f"{COPIES}{_folder()}/pyodide-lock.json"])["packages"]
    names = [name for name in map(requirement_name, requirements) if name in locked]
    for name in names:
        names += [each for each in map(requirement_name, locked[name]["depends"]) if each not in names]
    files = {}
    for name in names:
        file = locked[name]["file_name"]
        places = [earlier / part / file for part in (COPIES + _folder(), _folder(), "")] if earlier else []
        copy = next((place for place in places if place.is_file()), None)
        if not (copy or may_download):
            raise UsageError(f"{earlier} lacks {file}")
        data = files[f"{COPIES}{_folder()}/{file}"] = copy.read_bytes() if copy else _download(file)
        if hashlib.sha256(data).hexdigest() != locked[name]["sha256"]:
            raise UsageError(f"{copy or file} is damaged, or is not Pyodide's")
    return files


def _download(file: str) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    address = packages_address(()) + file
    try:
        with urlopen(address, timeout=_SECONDS_TO_ANSWER) as answer:
            return bytes(answer.read())
    except (OSError, HTTPException) as error:
        raise UsageError(f"{address} could not be fetched ({error})") from error


def _folder() -> str:
    return next(asset.folder for asset in pinned_assets() if asset.package == "pyodide")
