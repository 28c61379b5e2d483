"""Pyodide and CodeMirror: pinned npm packages, loaded from a CDN or copied into the site."""

import base64
import hashlib
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from grader.base import UsageError

CDN = "https://cdn.jsdelivr.net/npm/"
COPIES = "assets/"
_NPM_SECONDS = 600
_PYODIDE_NOTICE = (
    "Pyodide is under the Mozilla Public License 2.0, and the Python within it under the PSF License.\n"
    "Its source and both licences: https://github.com/pyodide/pyodide\n"
)


class Asset(NamedTuple):
    package: str
    version: str
    file: str
    integrity: str

    @property
    def folder(self) -> str:
        return f"{self.package}@{self.version}"

    @property
    def path(self) -> str:
        """The same below the CDN's address and within a site."""
        return f"{self.folder}/{self.file}"


def pinned_assets() -> list[Asset]:
    pins = json.loads(Path(__file__).with_name("pins.json").read_text(encoding="utf-8"))
    return [
        Asset(package, pin["version"], file, integrity)
        for package, pin in pins.items()
        for file, integrity in pin["files"].items()
    ]


def integrity_of(data: bytes) -> str:
    return "sha384-" + base64.b64encode(hashlib.sha384(data).digest()).decode()


def fetch_assets() -> dict[str, bytes]:
    with tempfile.TemporaryDirectory(prefix="grader-page-") as folder:
        install_packages(Path(folder))
        return read_assets(Path(folder))


def install_packages(folder: Path) -> None:
    """With the user's own npm, and so from whichever registry that is set to use."""
    npm = shutil.which("npm")
    if npm is None:
        raise UsageError(
            "Copying Python and the editor into the page needs npm, which comes with Node.js (nodejs.org). "
            "Install it, or use --assets-from with a page that was made with --offline elsewhere."
        )
    wanted = {asset.package: asset.version for asset in pinned_assets()}
    (folder / "package.json").write_text(
        json.dumps({"private": True, "dependencies": wanted}), encoding="utf-8"
    )
    command = [
        npm,
        "install",
        "--ignore-scripts",
        "--no-audit",
        "--no-fund",
        "--no-package-lock",
        "--no-bin-links",
    ]
    try:
        finished = subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_NPM_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UsageError(f"npm could not fetch Python and the editor: {error}") from error
    if finished.returncode:
        words = finished.stderr.decode(errors="replace").strip()[-1000:]
        raise UsageError(f"npm could not fetch Python and the editor. Is this computer online?\n{words}")


def read_assets(source: Path) -> dict[str, bytes]:
    """The site's files, with their licences. `source` is an earlier offline page, or has `node_modules`."""
    files = {}
    for asset in pinned_assets():
        folder, files[COPIES + asset.path] = _find(asset, source)
        if asset.package == "pyodide":
            files[f"{COPIES}{asset.folder}/NOTICE"] = _PYODIDE_NOTICE.encode()
        elif (folder / "LICENSE").is_file():
            files[f"{COPIES}{asset.folder}/LICENSE"] = (folder / "LICENSE").read_bytes()
    return files


def _find(asset: Asset, source: Path) -> tuple[Path, bytes]:
    places = (COPIES + asset.folder, asset.folder, f"node_modules/{asset.package}", asset.package)
    for folder in (source / place for place in places):
        try:
            data = (folder / asset.file).read_bytes()
        except OSError:
            continue
        if integrity_of(data) != asset.integrity:
            raise UsageError(
                f"{folder / asset.file} is damaged, or not from {asset.folder}, which the page needs."
            )
        return folder, data
    packages = " ".join(dict.fromkeys(pinned.folder for pinned in pinned_assets()))
    raise UsageError(
        f"{source} lacks {asset.path}. Name a page that was made with --offline, or a folder where you ran:\n"
        f"npm install {packages}"
    )
