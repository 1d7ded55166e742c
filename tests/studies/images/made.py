import io
import zipfile

from PIL import Image

from tests.support.clients import ok

RED, GREEN, BLUE = (200, 0, 0), (0, 160, 0), (0, 0, 200)


def drawn(colour=RED, size=(60, 40), format="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def send_images(api, study, files):
    content = files if isinstance(files, bytes) else zipped(files)
    return api.post(f"studies/{study}/items/images/", files={"file": ("images.zip", content)})


def opened(content):
    return Image.open(io.BytesIO(content))


def colour_of(content):
    pixel = opened(content).convert("RGB").getpixel((5, 5))
    return min((RED, GREEN, BLUE), key=lambda one: sum(abs(a - b) for a, b in zip(one, pixel, strict=True)))


def codes(api, study):
    items = ok(api.get(f"studies/{study}/items/"))["results"]
    return {item["id"]: item["image_file"]["code"] for item in items if item["image_file"]}


def colours(api, study):
    path = f"studies/{study}/items/images/"
    return {key: colour_of(api.get(path + code).content) for key, code in codes(api, study).items()}
