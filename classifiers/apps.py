from django.apps import AppConfig


class ClassifiersConfig(AppConfig):
    name = "classifiers"

    def ready(self) -> None:
        from agreement.rounds import reporting
        from classifiers.active.records import add_active_learning
        from classifiers.annotating.records import add_model_annotators
        from classifiers.paraphrases import request_paraphrases
        from surveys.assertions import listing

        reporting.connect(add_active_learning)
        reporting.connect(add_model_annotators)
        listing.connect(request_paraphrases)
