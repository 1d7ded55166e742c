import gzip
from pathlib import Path

from django.contrib.staticfiles import finders
from django.templatetags.static import static

NAME = "standpoint/work/session.js"


def test_static_text_is_compressed_and_can_be_revalidated(client, db):
    response = client.get(static(NAME), headers={"Accept-Encoding": "gzip"})
    assert gzip.decompress(b"".join(response.streaming_content)) == Path(finders.find(NAME)).read_bytes()
    again = client.get(static(NAME), headers={"Accept-Encoding": "gzip", "If-None-Match": response["ETag"]})
    assert again.status_code == 304
