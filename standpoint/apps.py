from django.apps import AppConfig


class StandpointConfig(AppConfig):
    name = "standpoint"

    def ready(self) -> None:
        from standpoint.transfer.copies import withdraw_from_copies
        from studies.signals import withdrawn

        withdrawn.connect(withdraw_from_copies)
