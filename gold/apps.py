from django.apps import AppConfig


class GoldConfig(AppConfig):
    name = "gold"

    def ready(self) -> None:
        from agreement.left_out import excluding
        from gold.curation.exclusions import excluded_items

        excluding.connect(excluded_items)
