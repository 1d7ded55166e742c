"""The validator's messages as pages show them. The API keeps the originals, which state the exact rule."""

import re

REWORDINGS = [
    (r"Field required|(String|Dictionary) should have at least 1 .*|Input should be a valid string", "Fill this in."),
    (r"String should match pattern '\^\[a-z0-9\]\?.*", "Use one small letter or digit."),
    (r"String should match pattern '\^\[a-z0-9.*", "Use small letters, digits, - and _, with no spaces."),
    (r"String should match pattern '\^\[A-Za-z0-9_-.*", "Use letters, digits, - and _, with no spaces."),
    (r"String should match pattern '\^\[A-Za-z0-9\].*", "Use only letters and digits."),
    (r"String should match pattern '\^\(https.*", "Give a whole address that begins with https:// and has no spaces."),
    (r"String should match pattern.*", "This has a character that cannot be used here."),
    (r"Input should be a valid integer.*", "Give a whole number."),
    (r"Input should be a (valid|finite) number.*", "Give a number, such as 0.5."),
    (r"(?:List|Dictionary|Value) should have (at \w+ \d+) items?.*", r"This takes \1."),
    (r"(?:Input|String) should (.*)", r"This should \1."),
]  # fmt: skip


def plain_message(message: str) -> str:
    for pattern, words in REWORDINGS:
        if found := re.fullmatch(pattern, message):
            return found.expand(words)
    return message
