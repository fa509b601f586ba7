"""Pixels as a PNG image."""

import struct
import zlib

import numpy as np

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_BITS, _RGBA = 8, 6


def encode_png(rgba: np.ndarray) -> bytes:
    """Unfiltered: Pillow tries each filter on each row, which is slow and gains a plot little."""
    height, width, _ = rgba.shape
    rows = np.zeros((height, 1 + 4 * width), np.uint8)  # each begins with its filter's number
    rows[:, 1:] = rgba.reshape(height, -1)
    header = struct.pack("!IIBB3x", width, height, _BITS, _RGBA)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows.data, 2), b"IEND")
    return _SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks
    )
