"""Records what the installed grader makes of a new folder's course/ and runs.json. See README.md."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from observing import PATH, completions, describe_api, describe_command, lay_out, run

release = Path(sys.argv[1]).resolve()
if (release / "results").exists():
    sys.exit(f"{release} is frozen already.")
(release / "results").mkdir()
os.environ["PATH"] = PATH

with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    shutil.copytree(release / "course", "source")
    # Only runs that end well are kept: a traceback would name this computer's folders.
    run("check source/submissions/correct/files.py --course source").check_returncode()
    shutil.copy("source/.grader/cache.sqlite3", release)
    run("bundle --course source -o source.zip").check_returncode()
    shutil.copy("source.zip", release / "bundle.zip")
    lay_out(release, Path(scratch))
    for name, planned in json.loads((release / "runs.json").read_bytes()).items():
        finished = run(planned["arguments"])
        assert finished.returncode == planned["status"], finished
        (release / "results" / name).write_bytes(finished.stdout.encode())
    commands = {name: describe_command(name, lambda flag: True) for name in ["", *completions("")]}
    for name, description in {"commands.json": commands, "api.json": describe_api()}.items():
        (release / name).write_bytes(json.dumps(description, indent=1).encode() + b"\n")
    os.chdir(release)
