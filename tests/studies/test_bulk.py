from django.db.models.functions import Length

from studies.db import bulk
from studies.models import Item, Study


def test_streamed_rows_keep_the_order_and_filter_of_their_query(db, monkeypatch):
    monkeypatch.setattr(bulk, "READ_AT_ONCE", 3)
    ours, theirs = (Study.objects.create(slug=slug, document={}) for slug in ("ours", "theirs"))
    for position in range(10):
        for study in (ours, theirs):
            Item.objects.create(study=study, key=f"i{position}", text="x" * position, position=position)
    rows = ours.items.order_by("-position")

    streamed = list(bulk.stream_rows(rows, "pk", "key", "study__slug", Length("text")))

    assert streamed == [(item.pk, item.key, "ours", len(item.text)) for item in rows]
    assert list(bulk.stream_rows(rows.none(), "key")) == []
