"""What datasets call their splits."""

SPLIT_COLUMNS = ("split", "partition", "subset", "set")
SPELLINGS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}


def split_named(cell: str | None) -> str | None:
    return SPELLINGS.get((cell or "").strip().casefold())
