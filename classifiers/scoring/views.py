"""Models against gold in the browser."""

from typing import Any

from agreement.display.blocks import TableBlock, Wording
from agreement.display.outline import shown_table
from agreement.display.words import stated
from agreement.estimates.display.words import alt_test_in_words
from agreement.labellers.queries import labelled_variable, labelled_variables
from classifiers.scoring import words
from classifiers.scoring.contenders import contenders_for, pair_of
from classifiers.scoring.forms import ScoreForm
from classifiers.scoring.options import ScoreOptions
from classifiers.scoring.queries import find_scores
from studies.documents.reading import validated
from studies.errors import Conflict, Refusal
from studies.web.forms import cleaned
from studies.web.options import filled
from studies.web.pages import Page


class ModelScoresPage(Page):
    template_name = "classifiers/scoring/scores.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        context = {"questions": labelled_variables(self.round)}
        try:
            options = validated(ScoreOptions, filled(cleaned(ScoreForm(self.request.GET))))
            variable = labelled_variable(self.round, options.question)
            context["question"] = variable.key
            found = find_scores(self.round, options)
        except Refusal as refusal:
            return context | {"problem": str(refusal), "too_early": isinstance(refusal, Conflict)}
        contenders = contenders_for(self.round, variable)
        pair = dict(zip(("first", "second"), (one.key for one in pair_of(contenders, options)), strict=False))
        form = ScoreForm(initial=options.model_dump() | pair)
        for name in pair:
            form.fields[name].widget.choices = {one.key: one.name for one in contenders}
        context |= {"form": form, "found": found}
        if not (scores := found.result):
            return context
        names, comparison = variable.names_by_value, scores["comparison"]
        f1 = comparison and comparison["macro_f1_difference"]
        return context | {
            "scores": scores,
            "overview": _shown(words.overview_table(scores)),
            "f1_difference": f1 and not f1["undefined"] and stated(f1),
            "models": [
                {
                    "name": one["name"],
                    "alt_test": alt_test_in_words(one["alt_test"]),
                    "notes": words.notes_on(one),
                    "tables": [_shown(of(one, names)) for of in (words.label_table, words.confusion_table)],
                }
                for one in scores["models"]
            ],
        }


def _shown(table: TableBlock) -> dict[str, Any]:
    return shown_table(table, list(table.rows), Wording())
