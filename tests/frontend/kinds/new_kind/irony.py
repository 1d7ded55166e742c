"""The `irony` kind: is a text meant literally?"""

from studies.documents.options import Option, present_options, require_option
from studies.documents.section import Line, Section, editable
from studies.kinds import Kind, Shape, Variable, require_keys

READINGS = [Option(key="ironic"), Option(key="literal")]


class IronySettings(Section):
    question: Line = editable("How is this meant?", "What participants are asked.")


class Irony(Kind[IronySettings]):
    name = "irony"
    title = "Irony"
    Settings = IronySettings
    shape = Shape.LABELS

    def present(self, settings):
        return {"question": settings.question, "readings": present_options(READINGS)}

    def validate(self, settings, items, value):
        require_keys(value, ["reading"])
        return {"reading": require_option(value.get("reading"), READINGS, "reading")}

    def variables(self, settings):
        return [Variable.of_options("reading", Shape.LABELS, READINGS)]

    def flatten(self, settings, ids, value):
        yield ids[0], "reading", value["reading"]

    def simulate(self, settings, items, respondent):
        return {"reading": respondent.choose(items[0]["id"], "reading", [one.key for one in READINGS])}
