"""Compressed files and zip archives, unpacked within the limit on size."""

import io
from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

from netportrait._read.core import Blob, check_size, damage_in

# How each kind of compressed file starts, and its module in the standard library.
_PACKERS = {
    b"\x1f\x8b": "gzip",
    **{b"BZh%d1AY" % level: "bz2" for level in range(1, 10)},
    b"\xfd7zXZ": "lzma",
    b"\x28\xb5\x2f\xfd": "compression.zstd",
}
PACKED_STARTS = tuple(_PACKERS)

# Ctrl-C is heard between two reads of this size.
_STRIDE = 1 << 22


def opened(file: str | Blob) -> IO[bytes]:
    return open(file, "rb") if isinstance(file, str) else io.BytesIO(file.content)


def read_all(read: Callable[[int], bytes], place: str) -> bytes:
    content = io.BytesIO()
    while part := read(_STRIDE):
        check_size(place, content.tell() + len(part))
        content.write(part)
    return content.getvalue()


def unpacked(file: str | Blob, place: str, start: bytes) -> Blob:
    module = next(module for magic, module in _PACKERS.items() if start.startswith(magic))
    with opened(file) as packed, damage_in(place, "compressed data"):
        stream: Any = import_module(module).open(packed)
        return Blob(place, read_all(stream.read, place))


def start_within_gzip(start: bytes) -> bytes:
    """The first bytes that a gzip file holds, as far as its own first bytes show them."""
    import zlib

    try:
        return zlib.decompressobj(wbits=31).decompress(start, 512)
    except zlib.error:
        return b""
