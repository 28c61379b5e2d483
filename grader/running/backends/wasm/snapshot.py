"""Builds the interpreter, with the harness loaded into it, into the user's cache folder."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Collection
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from grader.base import UsageError
from grader.kinds import KINDS
from grader.running.fingerprints import files_under
from grader.running.harness.loading import harness_folders
from grader.running.languages.launch import HARNESS
from grader.running.languages.toolchain import library_places

_COMPLETE = "complete"
_DAYS_KEPT_UNUSED = 30
_ROOT = Path(__file__).parents[4]
_WORLD = """package grader:runner;
world python {
  import lacks: func(error: string);
  import ended: func(status: s32);
  import cpu-time: func() -> f64;
  export run: func(request: string);
}
"""
# Without a seed, each build would have its own order of sets. componentize-py takes no environment,
# but it links every shared library among the sources, and that starts before Python does.
_FIXES_HASH_SEED = """(module
  (@dylink.0 (mem-info (memory 17 0)))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $text i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $text) "PYTHONHASHSEED=0\\00")
  (func (export "_initialize") (drop (call $putenv (global.get $text)))))
"""


def python_command(statement: str) -> list[str]:
    """Isolated, since the current folder may hold students' files."""
    path = [folder for folder in sys.path if folder not in ("", os.getcwd()) or folder == str(_ROOT)]
    return [sys.executable, "-I", "-c", f"import sys; sys.path[:] = {[*path, str(_ROOT)]!a}; {statement}"]


def snapshot_for(libraries: Collection[str], notify: Callable[[str], None]) -> Path:
    """Its folder. `libraries` are those of the harnesses that it must hold.

    Only the one with none has the standard library, in `python`.
    """
    sources = _sources(libraries)
    recipes = (Path(__file__).with_name(name).read_bytes() for name in ("snapshot.py", "interpreter.py"))
    # Compiled code suits one processor, and a home folder may be shared among computers.
    makers = (version("componentize-py"), version("wasmtime"), platform.node(), *recipes)
    digest = blake2b(repr((makers, sorted(sources.items()))).encode(), digest_size=10).hexdigest()
    folder = user_cache_path("grader", appauthor=False) / "wasm" / digest
    try:
        if not (folder / _COMPLETE).exists():
            notify("Preparing Python on WebAssembly. This is done once, and takes up to a minute.")
            _build(folder, sources, with_library=not libraries)
        os.utime(folder)
    except OSError as error:
        raise UsageError(f"Cannot prepare Python on WebAssembly in {folder}: {error}.") from error
    return folder


def _sources(libraries: Collection[str]) -> dict[str, bytes]:
    absent = {type(kind).__module__.split(".")[2] for kind in KINDS if not {*kind.libraries} <= {*libraries}}
    harnesses = [folder for kind, folder in harness_folders().items() if kind not in absent]
    places = [(_ROOT, place) for place in (HARNESS, str(Path(__file__).with_name("guest")), *harnesses)]
    places += [(Path(place).parent, place) for place in library_places() if Path(place).stem in libraries]
    return {
        Path(path).relative_to(top).as_posix(): Path(path).read_bytes()
        for top, place in places
        for path in files_under([place])
        if path.endswith(".py")
    }


def _build(folder: Path, sources: dict[str, bytes], with_library: bool) -> None:
    """In a folder of its own, which is then renamed. Of two graders that build at once, the first wins."""
    folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    for other in folder.parent.iterdir():
        if other == folder or time.time() - other.stat().st_mtime > _DAYS_KEPT_UNUSED * 86400:
            shutil.rmtree(other, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "draft")
        (draft / "app/work").mkdir(parents=True)
        if not with_library:
            (draft / "app/python").mkdir()
        for name, source in sources.items():
            (draft / "app" / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / "app" / name).write_bytes(source)
        statement = f"from {__name__} import componentize; componentize()"
        done = subprocess.run(
            python_command(statement), cwd=draft, capture_output=True, text=True, errors="replace"
        )
        if done.returncode:
            words = done.stderr.partition("Stack backtrace")[0]
            raise OSError(f"the build ended with status {done.returncode}.\n{words}")
        (draft / _COMPLETE).touch()
        try:
            draft.rename(folder)
        except OSError:
            if not (folder / _COMPLETE).exists():
                raise


def componentize() -> None:
    """In the draft's folder, and in a process of its own, which Ctrl-C can end."""
    import componentize_py
    from wasmtime import wat2wasm

    from grader.running.backends.wasm.interpreter import compile_snapshot

    Path("world.wit").write_text(_WORLD)
    Path("app/hash_seed.abi3.so").write_bytes(wat2wasm(_FIXES_HASH_SEED))
    componentize_py.componentize(
        wit_path=["world.wit"],
        worlds=["python"],
        python_path=["app"],
        app_name="grader.running.backends.wasm.guest.building",
        output_path="python.wasm",
        **dict.fromkeys(
            ("features", "module_worlds", "import_interface_names", "export_interface_names"), ()
        ),
        **dict.fromkeys(("all_features", "stub_wasi", "full_names"), False),
        **dict.fromkeys(("world_module", "intersect_world")),
    )
    Path("app/python").rename("python")
    compile_snapshot(Path("python.wasm"), Path())
    Path("python.wasm").unlink()
