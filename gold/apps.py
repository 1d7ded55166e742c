from django.apps import AppConfig


class GoldConfig(AppConfig):
    name = "gold"

    def ready(self) -> None:
        from agreement.analysis.left_out import excluding
        from gold.curation.exclusions import excluded_items
        from gold.curation.removal import erase_decisions
        from gold.releases.holding import require_unreleased
        from studies.signals import dropping_round, items_removed

        excluding.connect(excluded_items)
        items_removed.connect(erase_decisions)
        dropping_round.connect(require_unreleased)
