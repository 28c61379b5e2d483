"""One job to one run: limited, confined, and reported as facts.

`open_backend` gives this system's `Backend`. A `Slot` has it start each program, as `languages` says, in a
`workspace` and under `supervision`. The `harness` is what runs inside every Python program.
"""

from grader.running.backend import Backend, RunnerConfig, usable_processors
from grader.running.backends.choice import open_backend, wasm_installation
from grader.running.fingerprints import files_under, runner_sources
from grader.running.languages.package_stamps import may_import_packages, package_stamps
from grader.running.languages.toolchain import (
    MissingToolchain,
    Toolchain,
    Toolchains,
    file_stamps,
    library_places,
    toolchain_version,
)
from grader.running.protections import (
    METADATA,
    NETWORK,
    PROCESSES,
    PROTECTIONS,
    READING,
    SIGNALS,
    TRACING,
    WRITING,
)
from grader.running.slot import Slot
from grader.running.supervision import CPU_GRACE, memory_allowance
