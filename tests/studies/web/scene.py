"""A study with something on every page."""

import io
import uuid

from PIL import Image

from tests.support.clients import ok

LABEL = {
    "slug": "label",
    "title": "Stance on bike lanes",
    "kind": "stance",
    "judgments_per_unit": 2,
    "instructions": "Decide what the **author** thinks.\n\n![A street](street.png)",
    "settings": {"target": "Bike lanes", "questions": [{"key": "remark", "type": "text", "required": False}]},
}
ROUNDS = (LABEL, {"slug": "rank", "kind": "bws"}, {"slug": "vote", "kind": "agreement"})


def picture(colour="teal", format="PNG"):
    file = io.BytesIO()
    Image.new("RGB", (60, 20), colour).save(file, format)
    return file.getvalue()


def items(count, first=0):
    texts = (
        "<b>Cars</b> need room to park & turn.",
        "Protected lanes keep children safe on their way to school.",
    )
    return [
        {
            "id": f"{n:03}",
            "text": f"{texts[n % 2]} ({n})",
            "topic": ("parking", "safety")[n % 2],
            "source": "forum",
        }
        for n in range(first, first + count)
    ]


def staged(researcher, slug=None):
    """The open round `label`, in which one person has skipped five units and another has answered."""
    study = researcher.create(*ROUNDS, items=items(8), slug=slug or f"lanes-{uuid.uuid4().hex[:6]}")
    ok(researcher.post(f"studies/{study}/images/", files={"file": ("street.png", picture())}))
    round = researcher.open(study, "label")
    skipper = round.join()
    for _ in range(5):
        ok(skipper.answer(skipper.held()[0], skip="The target is unclear"))
    round.join().work({"stance": "favor", "remark": "Probably <i>ironic</i>"})
    return round


def pages_of(study):
    """What every member may see, by name."""
    home, round = f"/studies/{study}/", f"/studies/{study}/rounds/label/"
    return {
        "study": home,
        "items": home + "items/",
        "item": home + "items/one/?id=001",
        "document": home + "document/",
        "members": home + "members/",
        "draft": home + "rounds/vote/",
        "round": round,
        "skips": round + "feedback/",
        "comments": round + "feedback/comments/",
        "instructions": round + "instructions/",
    }


def owners_pages_of(study):
    return {"settings": f"/studies/{study}/settings/", "audit": f"/studies/{study}/settings/audit/"}
