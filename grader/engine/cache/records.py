"""A run as bytes, in the cache's format 1.

A CRC-32 of the key and all that follows; the header; then stdout, stderr, the report, the stop, and
each file's name and content, every one after its length. Numbers are little-endian.
Whatever other fields are set follow as JSON, in a last file whose name is empty.
"""

import json
import struct
import zlib

from grader.base.packing import pack, unpack
from grader.model import Run, Stop

NUMBER = struct.Struct("<I")
HEADER = struct.Struct("<qdq")
"""Exit status, CPU time, memory."""


_FIXED_FIELDS = ("stdout", "stderr", "exit_status", "cpu_time", "memory", "stop", "files", "report")
_BLANK = vars(Run())


def encode_run(key: bytes, run: Run) -> bytes:
    parts = [run.stdout, run.stderr, run.report, run.stop.value.encode() if run.stop else b""]
    for name, content in run.files.items():
        parts += [name.encode(errors="surrogatepass"), content]
    if others := {
        n: value for n, value in vars(run).items() if n not in _FIXED_FIELDS and value != _BLANK[n]
    }:
        parts += [b"", json.dumps(pack(others)).encode()]
    header = HEADER.pack(run.exit_status, run.cpu_time, run.memory)
    body = b"".join([header, *(NUMBER.pack(len(part)) + part for part in parts)])
    return checksum(key, body) + body


def decode_run(key: bytes, record: bytes) -> Run | None:
    """`None` for a damaged record, or one that belongs to another key."""
    body = record[NUMBER.size :]
    if len(body) < HEADER.size or record[: NUMBER.size] != checksum(key, body):
        return None
    exit_status, cpu_time, memory = HEADER.unpack_from(body)
    parts, position = [], HEADER.size
    while position < len(body):
        start = position + NUMBER.size
        position = start + NUMBER.unpack_from(body, position)[0]
        parts.append(body[start:position])
    stdout, stderr, report, stop, *rest = parts
    files = {
        name.decode(errors="surrogatepass"): data for name, data in zip(rest[::2], rest[1::2], strict=True)
    }
    others = unpack(json.loads(files.pop("")), ()) if "" in files else {}
    stopped_by = Stop(stop.decode()) if stop else None
    return Run(stdout, stderr, exit_status, cpu_time, memory, stopped_by, files, report, **others)


def checksum(key: bytes, body: bytes) -> bytes:
    return NUMBER.pack(zlib.crc32(body, zlib.crc32(key)))
