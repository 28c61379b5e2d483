"""A zip whose bytes depend only on its files."""

from __future__ import annotations

import io
import stat
import zipfile
from collections.abc import Collection, Mapping

_EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
_UNIX = 3


def zip_of(files: Mapping[str, bytes], executable: Collection[str] = ()) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name, _EARLIEST_ZIP_TIME)
            member.create_system = _UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in executable else 0o644)) << 16
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return data.getvalue()
