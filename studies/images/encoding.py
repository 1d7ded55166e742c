"""Drawing an uploaded image anew, so that nothing but its pixels is kept."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

from studies.errors import Refusal

if TYPE_CHECKING:
    from PIL.Image import Image

MEDIA_TYPE = "image/webp"
FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
MOST_PIXELS_READ = 64_000_000
MOST_PIXELS_KEPT = 4_000_000
LONGEST_SIDE_KEPT = 4096


class BadImage(Refusal):
    """Its message goes on from the file's name."""


class Encoded(NamedTuple):
    content: bytes
    width: int
    height: int
    animated: bool


def encode_image(content: bytes) -> Encoded:
    """Upright, in sRGB, on white and within the limits. Of an animation, the first frame."""
    from PIL import Image, ImageOps

    with _opened(content, FORMATS) as source:
        # A phone's JPEG may carry a second frame for depth or brightness.
        animated = source.format != "MPO" and getattr(source, "is_animated", False)
        source.draft(None, _bounded(*source.size))
        picture = _plain_colours(ImageOps.exif_transpose(source))
    picture = picture.resize(_bounded(*picture.size), Image.Resampling.LANCZOS)
    # A new canvas has no metadata. It is white, since dark strokes on nothing would vanish on a dark screen.
    canvas = Image.new("RGB", picture.size, "white")
    canvas.paste(picture, mask=picture if picture.mode == "RGBA" else None)
    canvas.save(stored := BytesIO(), "WEBP", quality=85, method=2)
    return Encoded(stored.getvalue(), *canvas.size, animated)


def require_encoded(content: bytes) -> None:
    """For an image that another installation has stored. Encoding it again would blur it at every move."""
    with _opened(content, ("WEBP",)) as picture:
        if picture.width * picture.height > MOST_PIXELS_KEPT:
            raise BadImage("is larger than any that Standpoint stores")
        picture.load()


@contextmanager
def _opened(content: bytes, formats: tuple[str, ...]) -> Iterator["Image"]:
    from PIL import Image, UnidentifiedImageError

    too_large = BadImage(f"has more than {MOST_PIXELS_READ // 10**6} megapixels")
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            Image.open(BytesIO(content), formats=formats) as picture,
        ):
            if picture.width * picture.height > MOST_PIXELS_READ:
                raise too_large
            yield picture
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadImage("is damaged, or no JPEG, PNG, WebP, GIF, AVIF, BMP or TIFF image") from None
    except (BadImage, MemoryError):
        raise
    except Exception:  # noqa: BLE001
        # Each of Pillow's decoders has its own ways of failing.
        raise BadImage("is damaged or cut off") from None


def _bounded(width: int, height: int) -> tuple[int, int]:
    scale = min(1, LONGEST_SIDE_KEPT / max(width, height), math.sqrt(MOST_PIXELS_KEPT / (width * height)))
    return max(1, int(width * scale)), max(1, int(height * scale))


def _plain_colours(picture: "Image") -> "Image":
    from PIL import ImageCms

    if picture.mode.startswith("I"):
        # Converting 16 bits would clip them to white.
        picture = picture.convert("I").point(lambda value: value / 257)
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if profile := picture.info.get("icc_profile"):
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            picture = ImageCms.profileToProfile(picture, BytesIO(profile), srgb, outputMode=mode) or picture
    return picture.convert(mode)
