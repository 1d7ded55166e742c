import pytest
from PIL import Image, ImageCms

from studies.images.encoding import BadImage, encode_image
from tests.studies.images.made import RED, colour_of, drawn, opened


def test_a_photograph_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ann Private"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    photograph = drawn(format="JPEG", exif=exif, comment="Ann Private", icc_profile=profile)
    stored = encode_image(photograph + b"<script>Ann Private</script>")
    assert (stored.width, stored.height) == opened(stored.content).size == (40, 60)
    assert b"Ann Private" not in stored.content
    assert not any(map(opened(stored.content).info.get, ("exif", "xmp", "icc_profile")))


@pytest.mark.parametrize(
    ("format", "mode", "colour"),
    [("JPEG", "CMYK", (0, 255, 255, 40)), ("GIF", "P", RED), ("TIFF", "RGB", RED), ("WEBP", "RGB", RED)],
)
def test_formats_and_modes_keep_their_colour(format, mode, colour):
    assert colour_of(encode_image(drawn(colour, format=format, mode=mode)).content) == RED


@pytest.mark.parametrize(("mode", "colour", "grey"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 32_896, 128)])
def test_transparency_turns_white_and_sixteen_bits_stay_grey(mode, colour, grey):
    stored = opened(encode_image(drawn(colour, mode=mode)).content)
    assert stored.getpixel((5, 5)) == pytest.approx((grey,) * 3, abs=3)


def test_a_large_image_is_scaled_down():
    assert encode_image(drawn(size=(8192, 20)))[1:3] == (4096, 10)


def test_what_is_no_whole_image_is_refused_with_the_cause():
    causes = {
        drawn(size=(300, 300), format="JPEG")[:-200]: "damaged or cut off",
        b'<svg xmlns="http://www.w3.org/2000/svg"/>': "no JPEG, PNG",
        b"": "no JPEG, PNG",
        drawn(0, (9000, 9000), mode="1"): "more than 64 megapixels",
    }
    for content, cause in causes.items():
        with pytest.raises(BadImage, match=cause):
            encode_image(content)
