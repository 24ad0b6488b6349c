"""make_seeds.py FOLDER writes small files of each kind that the fuzzers of images start from."""

import struct
import sys
from pathlib import Path

import cv2
import numpy as np

from made_dng import dng_of, tiff_of

XMP = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description xmlns:exif="http://ns.adobe.com/exif/1.0/" exif:GPSLatitude="1,2N">'
    b"<exif:GPSLongitude>3,4E</exif:GPSLongitude></rdf:Description></rdf:RDF></x:xmpmeta>"
)
IPTC = b"\x1c\x02\x50\x00\x02me\x1c\x02\x5a\x00\x04city"
RESOURCES = b"8BIM\x04\x04\0\0" + struct.pack(">I", len(IPTC)) + IPTC
# Both the photograph's directory and the location's point back at the first one.
EXIF = tiff_of({271: b"Maker\0", 274: [6], 34665: [8], 34853: [8], 42033: b"serial\0"})


def segment(marker: int, data: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(data) + 2) + data


def main(folder: Path) -> None:
    picture = np.random.default_rng(1).integers(90, 160, (19, 21, 3), np.uint8)
    for name, image in {"colour": picture, "gray": picture[..., 0]}.items():
        for number, options in enumerate(
            [[], [cv2.IMWRITE_JPEG_RST_INTERVAL, 1], [cv2.IMWRITE_JPEG_OPTIMIZE, 1]]
        ):
            cv2.imwrite(str(folder / f"{name}{number}.jpg"), image, options)
        cv2.imwrite(str(folder / f"{name}.png"), image[:4, :4])
        cv2.imwrite(str(folder / f"{name}.pnm"), image[:4, :4])
        np.save(folder / f"{name}.npy", image[:4, :4])
        np.save(folder / f"{name}-fortran.npy", np.asfortranarray(image[:4, :4], ">f8"))
    jpeg = (folder / "colour0.jpg").read_bytes()
    segments = (
        segment(0xE1, b"Exif\0\0" + EXIF)
        + segment(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + XMP)
        + segment(0xED, b"Photoshop 3.0\0" + RESOURCES)
    )
    for name, data in {
        "exif": EXIF,
        "xmp": XMP,
        "iptc": IPTC,
        "resources": RESOURCES,
        "tagged.jpg": jpeg[:2] + segments + jpeg[2:],
        "raw.dng": dng_of(picture[:4, :4, 0]),
    }.items():
        (folder / name).write_bytes(data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
