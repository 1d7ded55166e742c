"""The labels that a model has given to a study's items."""

from typing import Any

from classifiers.labelling.forms import LabelOrderForm
from classifiers.labelling.queries import labels_of
from classifiers.training.views import ModelBasePage
from studies.web.forms import valid_fields


class LabelsPage(ModelBasePage):
    template_name = "classifiers/labelling/labels.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        labels, form = labels_of(self.model), LabelOrderForm(self.request.GET)
        if order := {"least": "confidence", "most": "-confidence"}.get(valid_fields(form).get("sure", "")):
            labels = labels.order_by(order, "position")
        return {"model": self.model, "page": self.paged(labels), "orders": form["sure"]}
