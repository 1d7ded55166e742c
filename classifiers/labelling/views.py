from typing import Any

from classifiers.labelling.actions import labels_of
from classifiers.training.views import ModelPage


class Labels(ModelPage):
    template_name = "classifiers/labelling/labels.html"

    def context(self) -> dict[str, Any]:
        labels = labels_of(self.model)
        if order := {"least": "confidence", "most": "-confidence"}.get(self.typed("sure")):
            labels = labels.order_by(order, "position")
        return {"model": self.model, "page": self.paged(labels)}
