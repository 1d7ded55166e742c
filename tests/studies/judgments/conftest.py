import json

import pytest

from studies.judgments import read_judgments


@pytest.fixture
def read(tmp_path):
    """Reads text, bytes or JSON as an upload of the given name."""

    def read(content, name="file.csv", **options):
        if isinstance(content, list):
            content = json.dumps(content)
        (tmp_path / "upload").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_judgments(tmp_path / "upload", name, **options)

    return read
