"""Every file that can be had from a release."""

from django.http import FileResponse

from gold.models import Release
from gold.releases.reading import require_files
from studies.errors import Missing


def download(release: Release, name: str) -> FileResponse:
    require_files(release)
    if name not in [file["name"] for file in release.files]:
        raise Missing(f"Release {release.number} has no file “{name}”.")
    return FileResponse((release.folder / name).open("rb"), as_attachment=True)
