"""Instructions: Markdown with uploaded images, rendered so that nothing in it can run or call out."""

from io import BytesIO
from typing import IO
from urllib.parse import unquote

import nh3
from django.urls import reverse
from markdown_it import MarkdownIt

from studies.errors import Conflict, Refusal, TooLarge
from studies.models import Image, Study

MAX_IMAGE_BYTES = 5_000_000
MAX_IMAGE_PIXELS = 50_000_000
IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")

_markdown = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])


def render_instructions(study: Study, text: str) -> str:
    """HTML that is safe to insert. An image that was not uploaded to the study leaves only its description."""
    codes = dict(study.images.values_list("name", "code")) if "![" in text else {}

    def resolve_images(tag: str, attribute: str, value: str) -> str | None:
        if (tag, attribute) != ("img", "src"):
            return value
        code = codes.get(unquote(value))
        return code and reverse("image", args=[code])

    return nh3.clean(
        _markdown.render(text),
        attribute_filter=resolve_images,
        url_schemes={"http", "https", "mailto"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )


def add_image(study: Study, name: str, file: IO[bytes]) -> Image:
    """Store a picture that instructions can show as `![description](name)`."""
    from PIL import Image as Picture

    content = file.read(MAX_IMAGE_BYTES + 1)
    if len(content) > MAX_IMAGE_BYTES:
        raise TooLarge(f"An image may have {MAX_IMAGE_BYTES // 10**6} MB at most.")
    if len(name) > 200:
        raise Refusal("An image's name may have 200 characters at most.")
    try:
        picture = Picture.open(BytesIO(content), formats=IMAGE_FORMATS)
        if picture.width * picture.height > MAX_IMAGE_PIXELS:
            raise TooLarge(f"An image may have {MAX_IMAGE_PIXELS // 10**6} megapixels at most.")
        picture.load()
    except (OSError, SyntaxError, ValueError, Picture.DecompressionBombError):
        raise Refusal(f"{name} is not a whole PNG, JPEG, GIF or WebP image.") from None
    details = {"content": content, "content_type": Picture.MIME[picture.format or ""]}
    image, _ = study.images.get_or_create(name=name, defaults=details)
    if bytes(image.content) != content:
        # Earlier versions of the instructions must keep showing what participants saw.
        raise Conflict(f"The study has another image named {name}. Give the new one a new name.")
    return image
