"""A LevelDB database of one key, written as a log that LevelDB replays when it opens.

No binding of LevelDB has wheels for every system. The format is in doc/log_format.md of google/leveldb.
"""

import struct

from crc32c import crc32c

_BLOCK, _HEADER = 32_768, 7  # bytes
_FULL, _FIRST, _MIDDLE, _LAST = 1, 2, 3, 4
_COMPARATOR, _LOG_NUMBER, _NEXT_FILE_NUMBER, _LAST_SEQUENCE = 1, 2, 3, 4  # the fields of a manifest
_PUT = 1


def _sized(data: bytes) -> bytes:
    """The data after its length, which is a varint."""
    size, varint = len(data), bytearray()
    while size >= 0x80:
        varint.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*varint, size]) + data


def _masked_checksum(data: bytes) -> int:
    crc = crc32c(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def _log(record: bytes) -> bytes:
    """A log of one record, which is cut into a fragment for each block."""
    room = _BLOCK - _HEADER
    fragments = [record[at : at + room] for at in range(0, len(record), room)]
    kinds = [_FULL] if len(fragments) == 1 else [_FIRST, *[_MIDDLE] * (len(fragments) - 2), _LAST]
    return b"".join(
        struct.pack("<IHB", _masked_checksum(bytes([kind]) + fragment), len(fragment), kind) + fragment
        for kind, fragment in zip(kinds, fragments, strict=True)
    )


def database(key: bytes, value: bytes) -> dict[str, bytes]:
    """The files of the database's folder, by name."""
    manifest = bytes([_COMPARATOR]) + _sized(b"leveldb.BytewiseComparator")
    manifest += bytes([_LOG_NUMBER, 3, _NEXT_FILE_NUMBER, 4, _LAST_SEQUENCE, 0])
    batch = struct.pack("<QIB", 1, 1, _PUT) + _sized(key) + _sized(value)  # sequence 1, and one write
    return {"000003.log": _log(batch), "MANIFEST-000002": _log(manifest), "CURRENT": b"MANIFEST-000002\n"}
