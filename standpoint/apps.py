from django.apps import AppConfig


class StandpointConfig(AppConfig):
    name = "standpoint"

    def ready(self) -> None:
        from standpoint.receivers import RECEIVERS

        for signal, receivers in RECEIVERS.items():
            for receiver in receivers:
                signal.connect(receiver)
