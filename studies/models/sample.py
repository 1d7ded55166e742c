"""The record of a round's random sample."""

import zlib

from django.db import models

from studies.models.round import Round


class DrawnSample(models.Model):
    """The items that could be drawn, in strata. Within a stratum, all had the same chance."""

    round = models.OneToOneField(Round, models.CASCADE, related_name="drawn_sample")
    strata = models.JSONField(
        help_text="Each one's `name`, `size`, `share` of the sample, and whether its items came `later`."
    )
    members = models.BinaryField(
        help_text="Compressed with zlib: a byte for each position, with its stratum from 1, or 0 for none."
    )
    model = models.TextField(blank=True, help_text="The name of the model whose labels made the strata.")
    draws = models.JSONField(help_text="For each draw, its `time` and the `counts` that the strata gave.")

    def __str__(self) -> str:
        return f"Sample of {self.round}"

    def stratum_by_position(self, item_count: int) -> bytearray:
        return bytearray(zlib.decompressobj().decompress(self.members, item_count + 1))

    @property
    def drawn(self) -> list[int]:
        """By stratum, over all draws. A draw has no count for strata that came after it."""
        return [
            sum(draw["counts"][at] for draw in self.draws if at < len(draw["counts"]))
            for at in range(len(self.strata))
        ]


class SampledItem(models.Model):
    round = models.ForeignKey(Round, models.CASCADE, related_name="sampled_items", db_index=False)
    position = models.PositiveIntegerField(help_text="The item's.")
    draw = models.PositiveIntegerField(help_text="From 0.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["round", "position"], name="no_item_is_drawn_twice")]

    def __str__(self) -> str:
        return f"Item {self.position}"
