"""How times, reliabilities and shared findings are written."""

from agreement.display.words import measure_name

PANEL_ALPHA = "panel_alpha"


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{seconds:.1f} s" if seconds < 9.95 else f"{seconds:.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:,.1f} h" if seconds < 100 * 3600 else f"{seconds / 3600:,.0f} h"


def reliability_name(measure: str) -> str:
    names = {PANEL_ALPHA: "Panel α", "spearman_brown": "Spearman–Brown reliability"}
    return names.get(measure) or measure_name(measure)


def mid_sentence(name: str) -> str:
    return name if name.startswith(("Krippendorff", "Spearman", "MASI")) else name[0].lower() + name[1:]


def nobody_gives(attribute: str) -> str:
    return (
        f"Everybody would be turned away: a quota or the screening goes by “{attribute}”, which no question asks "
        "for and the link does not carry. Under “Goes by”, pick a question or “Something that I add to each link”."
    )
