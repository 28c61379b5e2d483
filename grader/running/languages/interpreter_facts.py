"""Describes the interpreter that runs it. Run as a script for a Python other than the grader's."""

from __future__ import annotations

import os
import site
import sys


def interpreter_facts() -> dict[str, list[str]]:
    prefixes = sorted({sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix})
    user_site = [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    marker = os.path.join(os.path.dirname(os.__file__), "EXTERNALLY-MANAGED")
    return {
        "executable": [sys.executable],
        "version": [str(part) for part in sys.version_info[:3]],
        "prefixes": prefixes,
        "libraries": [os.path.dirname(os.__file__), *site.getsitepackages(), *user_site],
        "packages": [*user_site, *site.getsitepackages()],
        "is_managed": ["yes"] * (sys.prefix == sys.base_prefix and os.path.exists(marker)),
        "user_base": [site.getuserbase()] if user_site else [],
    }


if __name__ == "__main__":
    del sys.path[0]
    import json

    sys.stdout.write("\n" + json.dumps(interpreter_facts()))
