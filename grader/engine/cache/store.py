"""Finished runs, kept in SQLite. Trouble with the cache costs time, never a grade."""

import contextlib
import sqlite3
import threading
from pathlib import Path

from grader.base import MIB
from grader.engine.cache.records import decode_run, encode_run
from grader.model import Run

FORMAT = 1
SECONDS_BETWEEN_SAVES = 0.25
SECONDS_TO_WAIT_FOR_A_LOCK = 10
MAX_UNSAVED_SIZE = 16 * MIB
MAX_SIZE = 1024 * MIB
# SQLite's complaint may quote a damaged name, which Python then fails to decode.
TROUBLE = (OSError, sqlite3.Error, UnicodeDecodeError)
TABLE = "runs (key BLOB UNIQUE NOT NULL, record BLOB NOT NULL)"


class RunCache:
    def __init__(self, folder: Path, warnings: list[str]) -> None:
        self.path = folder / "cache.sqlite3"
        self.warnings = warnings
        self.unsaved: dict[bytes, bytes] = {}
        self.unsaved_size = 0
        self.lock = threading.RLock()
        self.timer: threading.Timer | None = None
        self.database: sqlite3.Connection | None = None
        self.was_replaced = False
        self.open()

    def open(self) -> None:
        try:
            if not self.path.parent.exists():
                self.path.parent.mkdir(exist_ok=True)
                # It holds answers, which must not reach a repository that students can read.
                (self.path.parent / ".gitignore").write_bytes(b"*\n")
            self.database = sqlite3.connect(
                self.path, timeout=SECONDS_TO_WAIT_FOR_A_LOCK, check_same_thread=False
            )
            # Without this a power cut may lose or damage runs, but a damaged one is never used.
            self.database.execute("PRAGMA synchronous = OFF")
            (found,) = self.database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise OSError("it was written by a newer grader")
            if found < FORMAT:
                self.database.executescript(
                    "BEGIN IMMEDIATE;"
                    f"CREATE TABLE IF NOT EXISTS {TABLE};"
                    f"PRAGMA user_version = {FORMAT}; COMMIT;"
                )
            query = "SELECT CAST(sql AS BLOB) FROM sqlite_master WHERE name = 'runs'"
            if self.database.execute(query).fetchall() != [(f"CREATE TABLE {TABLE}".encode(),)]:
                raise sqlite3.DatabaseError("its table is not ours")
        except TROUBLE as error:
            self.recover(error)

    def get(self, key: bytes) -> Run | None:
        with self.lock:
            record = self.unsaved.get(key)
            if record is None and self.database:
                try:
                    query = "SELECT CAST(record AS BLOB) FROM runs WHERE key = ?"
                    (record,) = self.database.execute(query, (key,)).fetchone() or (None,)
                except TROUBLE as error:
                    self.recover(error)
        return None if record is None else decode_run(key, record)

    def put(self, key: bytes, run: Run) -> None:
        record = encode_run(key, run)
        with self.lock:
            self.unsaved[key] = record
            self.unsaved_size += len(record)
            if self.unsaved_size > MAX_UNSAVED_SIZE:
                self.save()
            elif self.timer is None:
                # Saves even while a slow program holds everything up, in case we are killed.
                self.timer = threading.Timer(SECONDS_BETWEEN_SAVES, self.save)
                self.timer.daemon = True
                self.timer.start()

    def save(self) -> None:
        with self.lock:
            if self.timer:
                self.timer.cancel()
            rows, self.unsaved, self.unsaved_size, self.timer = self.unsaved, {}, 0, None
            if not (rows and self.database):
                return
            try:
                with self.database:
                    self.database.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?)", rows.items())
                    make_room(self.database)
            except sqlite3.OperationalError as error:
                # A full disk or a lock: what is stored can still be read.
                self.warn(f"Some runs could not be kept in {self.path} ({error}). The grades are right.")
            except TROUBLE as error:
                self.recover(error)

    def recover(self, error: Exception) -> None:
        if self.database:
            self.database.close()
        self.database = None
        is_damaged = type(error) in (sqlite3.DatabaseError, UnicodeDecodeError) or str(error).startswith(
            ("no such", "unsupported file format")
        )
        if is_damaged and not self.was_replaced:
            self.was_replaced = True
            with contextlib.suppress(OSError):
                self.path.unlink()
            self.warn(f"The cache {self.path} was damaged, so a new one was started. The grades are right.")
            self.open()
        else:
            self.warn(f"The cache {self.path} cannot be used ({error}). The grades are right.")

    def warn(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.append(text)

    def close(self) -> None:
        with self.lock:
            self.save()
            if self.database:
                self.database.close()
            self.database = None


def make_room(database: sqlite3.Connection) -> None:
    """Forgets the older half once the file is too large."""
    pages, free, page_size = (
        database.execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    if (pages - free) * page_size > MAX_SIZE:
        database.execute("DELETE FROM runs WHERE rowid <= (SELECT (min(rowid) + max(rowid)) / 2 FROM runs)")
