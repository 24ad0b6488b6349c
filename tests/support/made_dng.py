"""The least TIFF that is a camera RAW."""

import struct
from collections.abc import Mapping
from typing import Any

STRIP_OFFSETS = 273


def tiff_of(fields: Mapping[int, bytes | list[int]], strip: bytes = b"") -> bytes:
    """One directory, in which bytes are stored as bytes, and numbers in 32 bits."""
    data_start = 8 + 2 + 12 * (len(fields) + bool(strip)) + 4
    entries, data = [], strip
    if strip:
        fields = {**fields, STRIP_OFFSETS: [data_start]}
    for tag, value in sorted(fields.items()):
        packed = value if isinstance(value, bytes) else struct.pack(f"<{len(value)}I", *value)
        if len(packed) > 4:
            packed, data = struct.pack("<I", data_start + len(data)), data + packed
        kind = 1 if isinstance(value, bytes) else 4
        entries.append(struct.pack("<HHI4s", tag, kind, len(value), packed))
    return b"II*\0" + struct.pack("<IH", 8, len(entries)) + b"".join(entries) + bytes(4) + data


def dng_of(gray: Any) -> bytes:
    """A gray scene of 8 bits, as a Bayer sensor of 16 bits would record it."""
    height, width = gray.shape
    strip = (gray.astype("<u2") ** 2).tobytes()
    return tiff_of(
        {
            256: [width],
            257: [height],
            258: [16],  # Bits a sample
            259: [1],  # No compression
            262: [32803],  # Colour filters
            271: b"Made\0",
            272: b"Test\0",
            277: [1],  # Samples a pixel
            279: [len(strip)],
            33422: bytes([0, 1, 1, 2]),  # RGGB
            50706: bytes([1, 4, 0, 0]),  # DNG's version
        },
        strip,
    )
