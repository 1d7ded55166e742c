"""What a researcher asks of a model as an annotator."""

from pydantic import Field

from studies.documents.section import Section

MOST_UNITS = 20_000


class RunOptions(Section):
    model: str = Field(max_length=300, description="A key from the round's `model-annotators/choices/`.")
    sample: int | None = Field(
        None, ge=1, le=MOST_UNITS, description="Only so many units, drawn at random. By default all."
    )
    seed: int = Field(0, ge=0, lt=2**31, description="With one seed, a larger sample holds the smaller.")
    judged_only: bool = Field(False, description="Only units that people have answered.")
    resend_unknown: bool = Field(
        False, description="Send again the requests whose outcome is unknown. They may be paid for twice."
    )


class StartOptions(RunOptions):
    requests: int = Field(
        0, ge=0, description="The most requests that the run may make, as its estimate has counted them."
    )
