"""Decides what a confined program may read: the system's software, and nothing private within it."""

import os
from collections.abc import Iterable

SYSTEM_PATHS = (
    *("/usr", "/bin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store"),
    *(
        "/dev/zero",
        "/dev/random",
        "/dev/urandom",
        "/proc/cpuinfo",
        "/proc/meminfo",
        "/sys/devices/system/cpu",
    ),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/mime.types", "/etc/os-release"),
    *("/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/pki/tls/openssl.d", "/etc/crypto-policies"),
)
SETTINGS_OF_RUNTIMES = ("java", "python3")
# Not all of a prefix: it may be `~/.local`, or a course that is also a virtual environment.
PARTS_OF_A_PREFIX = (
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jmods",
    "pyvenv.cfg",
    "share/zoneinfo",
)


def readable_paths(prefixes: Iterable[str], libraries: Iterable[str], private: Iterable[str]) -> list[str]:
    """`prefixes` are where toolchains are installed; `libraries` are readable as a whole."""
    wanted = [*SYSTEM_PATHS, *libraries]
    wanted += [f"/etc/{name}" for name in folder_listing("/etc") if name.startswith(SETTINGS_OF_RUNTIMES)]
    for prefix in prefixes:
        sysroots = [name for name in folder_listing(prefix) if "-linux-" in name]
        wanted += [f"{prefix}/{part}" for part in (*PARTS_OF_A_PREFIX, *sysroots)]
    hidden = {os.path.realpath(path) for path in private}
    roots = {os.path.realpath(path) for path in wanted if os.path.exists(path)}
    granted = sorted({part for root in roots for part in without(root, hidden)})
    folders = tuple(f"{path}/" for path in granted)
    # Each rule costs every run a little, so drop those that another covers.
    return [path for path in granted if not path.startswith(folders)]


def without(root: str, hidden: set[str]) -> list[str]:
    """Landlock can only allow, so a folder that holds something private is allowed piece by piece."""
    if root in hidden:
        return []
    if not any(is_inside(path, root) for path in hidden):
        return [root]
    children = (os.path.join(root, name) for name in folder_listing(root))
    return [part for child in children if not os.path.islink(child) for part in without(child, hidden)]


def is_inside(path: str, folder: str) -> bool:
    return path != folder and path.startswith(folder.rstrip("/") + "/")


def folder_listing(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
