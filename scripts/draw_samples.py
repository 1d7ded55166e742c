"""Draws the street scenes of the template coding-team: python scripts/draw_samples.py"""

from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageDraw

FOLDER = Path(__file__).parent.parent / "examples" / "coding-team" / "images"
WIDTH, HEIGHT, GROUND = 960, 400, 320
INK, GLASS, RED, BLUE, GREEN = "#2b3440", "#eef6fb", "#c8503c", "#3b6fb0", "#4f9160"
Pen = ImageDraw.ImageDraw


def wheels(pen: Pen, *places: int) -> None:
    for x in places:
        pen.circle((x, GROUND + 10), 22, INK)


def car(pen: Pen, x: int) -> None:
    pen.rounded_rectangle((x - 60, GROUND - 85, x + 55, GROUND), 26, RED)
    pen.rounded_rectangle((x - 45, GROUND - 73, x + 40, GROUND - 45), 12, GLASS)
    pen.rounded_rectangle((x - 105, GROUND - 45, x + 105, GROUND + 10), 18, RED)
    wheels(pen, x - 60, x + 60)


def bus(pen: Pen, x: int) -> None:
    pen.rounded_rectangle((x - 140, GROUND - 125, x + 140, GROUND + 10), 18, BLUE)
    for left in range(x - 122, x + 100, 64):
        pen.rectangle((left, GROUND - 105, left + 52, GROUND - 55), GLASS)
    wheels(pen, x - 85, x + 85)


def bicycle(pen: Pen, x: int) -> None:
    for hub in (x - 60, x + 60):
        pen.circle((hub, GROUND - 5), 40, outline=INK, width=7)
    frame = [(-30, -70), (-60, -5), (-5, -5), (-35, -85), (-30, -70), (40, -70), (-5, -5)]
    for line in (frame, [(60, -5), (34, -95), (56, -95)], [(-52, -87), (-20, -87)]):
        pen.line([(x + right, GROUND + down) for right, down in line], BLUE, 8, "curve")


def tree(pen: Pen, x: int) -> None:
    pen.rectangle((x - 10, GROUND - 110, x + 10, GROUND), "#7a5a3c")
    for right, up in ((-38, 135), (38, 135), (0, 185)):
        pen.circle((x + right, GROUND - up), 54, GREEN)


def house(pen: Pen, x: int) -> None:
    pen.rectangle((x - 100, GROUND - 200, x + 100, GROUND), "#e9d8b8")
    pen.polygon([(x - 115, GROUND - 200), (x, GROUND - 275), (x + 115, GROUND - 200)], "#8a5548")
    for left in (x - 75, x - 20, x + 35):
        pen.rectangle((left, GROUND - 180, left + 40, GROUND - 130), GLASS)
    pen.rectangle((x + 30, GROUND - 85, x + 75, GROUND), INK)


def shop(pen: Pen, x: int) -> None:
    house(pen, x)
    pen.rectangle((x - 80, GROUND - 80, x + 10, GROUND - 20), GLASS)
    for number, left in enumerate(range(x - 105, x + 105, 30)):
        pen.rectangle((left, GROUND - 118, left + 30, GROUND - 88), GLASS if number % 2 else RED)


def sign(pen: Pen, x: int) -> None:
    pen.rectangle((x - 5, GROUND - 150, x + 5, GROUND), INK)
    pen.circle((x, GROUND - 170), 52, "white", RED, 14)


SCENES: list[tuple[Callable[[Pen, int], None], ...]] = [
    (house, bicycle, tree),
    (shop, sign, car),
    (tree, house, sign),
    (tree, tree, house),
    (sign, bus, house),
    (shop, tree, shop),
    (car, house, car),
    (house, bus, tree),
    (bicycle, sign, bicycle),
    (tree, sign, tree),
    (car, sign, shop),
    (bus, bicycle, tree),
]

if __name__ == "__main__":
    for number, scene in enumerate(SCENES, 1):
        image = Image.new("RGB", (WIDTH, HEIGHT), "#cfe4f2")
        pen = ImageDraw.Draw(image)
        pen.rectangle((0, GROUND, WIDTH, HEIGHT), "#aab1b8")
        for x, draw in zip((170, 480, 790), scene, strict=True):
            draw(pen, x)
        image.reduce(2).quantize(64).save(FOLDER / f"m{number:02}.png", optimize=True)
