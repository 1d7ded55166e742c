from django.apps import AppConfig


class ClassifiersConfig(AppConfig):
    name = "classifiers"

    def ready(self) -> None:
        from agreement.rounds import reporting
        from classifiers.active.records import add_active_learning
        from classifiers.annotating.records import add_model_annotators
        from classifiers.erasure import erase_models_of_items, erase_models_of_person
        from classifiers.paraphrases import request_paraphrases
        from classifiers.removal import erase_model_answers
        from studies.items.signals import items_removed
        from studies.work.withdrawal import withdrawn
        from surveys.assertions import listing

        reporting.connect(add_active_learning)
        reporting.connect(add_model_annotators)
        listing.connect(request_paraphrases)
        items_removed.connect(erase_model_answers)
        items_removed.connect(erase_models_of_items)
        withdrawn.connect(erase_models_of_person)
