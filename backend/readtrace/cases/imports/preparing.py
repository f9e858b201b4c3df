"""What a decoding process does to a file. Nothing that identifies comes back, and no database is loaded.

The decoders are imported where they are used, since the parent loads this module only to name its functions.
"""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np

from readtrace.imaging.codecs import encode_exact, encode_frame
from readtrace.imaging.decoded import DecodedImage, Hints
from readtrace.imaging.pseudonyms import keyed

_SCANNERS = ("CT", "MR", "PT")
_INSTANCE_NUMBER = "00200013"
_CHECKSUMS = 64


@dataclass(frozen=True)
class Origin:
    """Keyed hashes of what a file says it belongs to, or "" where it does not say."""

    patient: str = ""
    study: str = ""
    series: str = ""
    image: str = ""
    series_number: float = 0.0
    study_time: datetime | None = None  # shifted
    is_slice: bool = False


@dataclass(frozen=True)
class Prepared:
    origin: Origin
    pixels_digest: str
    columns: dict[str, Any]  # of its `Image`
    shows_identity: bool


@dataclass(frozen=True)
class Encoded:
    frames: list[bytes]
    exact: bytes | None


def prepare(
    content: Path | bytes, key: bytes, hints: Hints, scan_pixels: bool, encode: bool
) -> tuple[Prepared, Encoded | None]:
    from readtrace.imaging.decoding import decode_file

    image = decode_file(content, key=key, hints=hints)
    frames, height, width = image.pixels.shape[:3]
    origin = Origin(
        image.patient_key,
        image.study_key,
        image.series_key,
        image.image_key,
        image.series_number,
        image.study_time,
        is_slice=frames == 1 and image.modality in _SCANNERS,
    )
    columns = {
        "position": image.position,
        "instance_number": next(iter(image.header.get(_INSTANCE_NUMBER, {}).get("Value", [])), None) or 0,
        "modality": image.modality,
        "width_px": width,
        "height_px": height,
        "frames": frames,
        "geometry": image.geometry.model_dump(mode="json", exclude_defaults=True),
        "header": image.header,
        "display": image.display.model_dump(mode="json", exclude_defaults=True),
        "frame_order": image.frame_order,
        "has_exact": image.exact is not None,
        "hold": image.hold,
        "device_key": image.device_key,
        "sheet_keys": image.sheet_keys,
    }
    shows_identity = scan_pixels and not image.hold and _shows_identity(image)
    # Without a UID, only the same bytes make a duplicate.
    prepared = Prepared(origin, _digest(image) if image.image_key else "", columns, shows_identity)
    if not encode:
        return prepared, None
    exact = None if image.exact is None else encode_exact(image.exact)
    encoded = [encode_frame(frame) for frame in image.pixels]
    files = encoded if exact is None else [*encoded, exact]
    columns["checksums"] = b"".join(hashlib.sha256(file).digest() for file in files)
    return prepared, Encoded(encoded, exact)


def sheet_keys_of(content: Path | bytes, key: bytes) -> dict[str, str]:
    from readtrace.imaging.decoding import source_identifiers

    return {keyword: keyed(key, value) for keyword, value in source_identifiers(content).items()}


def _digest(image: DecodedImage) -> str:
    """It only tells apart images that share a UID. For that, many checksums do, at a tenth of the cost."""
    digest = hashlib.sha256(repr(image.pixels.shape).encode())
    for values in (image.pixels, image.exact):
        if values is not None:
            content = np.ascontiguousarray(values).data.cast("B")
            step = len(content) // _CHECKSUMS + 1
            for start in range(0, len(content), step):
                part: Any = content[start : start + step]  # any buffer will do, whatever the stub says
                digest.update(imagecodecs.deflate_crc32(part).to_bytes(4))
    return digest.hexdigest()


def _shows_identity(image: DecodedImage) -> bool:
    from readtrace.imaging.ocr import shows_identity

    return shows_identity(image)
