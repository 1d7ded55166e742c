from django.apps import AppConfig


class GoldConfig(AppConfig):
    name = "gold"

    def ready(self) -> None:
        from agreement.left_out import excluding
        from gold.curation.exclusions import excluded_items
        from gold.curation.removal import erase_decisions
        from gold.releases.holding import require_unreleased
        from studies.items.signals import items_removed
        from studies.uploads.undoing import dropping_round

        excluding.connect(excluded_items)
        items_removed.connect(erase_decisions)
        dropping_round.connect(require_unreleased)
