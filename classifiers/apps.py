from django.apps import AppConfig


class ClassifiersConfig(AppConfig):
    name = "classifiers"

    def ready(self) -> None:
        from agreement.reports.rounds import reporting
        from classifiers.active.records import add_active_learning
        from classifiers.annotating.erasure import erase_model_answers
        from classifiers.annotating.records import add_model_annotators
        from classifiers.paraphrases import request_paraphrases
        from classifiers.training.erasure import erase_models_of_items, erase_models_of_person
        from studies.signals import items_removed, withdrawn
        from surveys.review.queries import listing

        reporting.connect(add_active_learning)
        reporting.connect(add_model_annotators)
        listing.connect(request_paraphrases)
        items_removed.connect(erase_model_answers)
        items_removed.connect(erase_models_of_items)
        withdrawn.connect(erase_models_of_person)
