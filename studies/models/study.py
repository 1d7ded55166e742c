"""A study, who may see it, and its material."""

from collections.abc import Iterable

from django.conf import settings
from django.db import models

from studies.codes import new_code, new_key
from studies.kinds import ShownItem
from studies.schema.study import StudyDocument


class Study(models.Model):
    class State(models.TextChoices):
        """Only a live study has members and can be seen. The others have a random slug, which nothing reads."""

        LIVE = "live"
        STAGING = "staging", "Holds a job's work until that is whole"
        ARRIVING = "arriving", "Being filled from an exported study"
        INBOX = "inbox", "Holds a researcher's jobs while they import a study"
        DELETED = "deleted", "Waiting for its rows to be erased"

    slug = models.CharField(max_length=50, unique=True)
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    staged_by = models.JSONField(null=True, help_text="While staging: the job's id and its attempt.")
    inbox_of = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    title = models.TextField()
    document = models.JSONField(help_text="The study document without its rounds, which hold their own.")
    item_count = models.PositiveIntegerField(default=0, help_text="All that were ever imported.")
    removed_count = models.PositiveIntegerField(default=0, db_default=0, help_text="Items taken back.")
    item_columns = models.JSONField(default=list, help_text="The names of the items' further columns.")
    pseudonym_key = models.CharField(
        max_length=64, default=new_key, help_text="Turns imported annotators' ids into pseudonyms."
    )
    first_id = models.PositiveBigIntegerField(
        null=True, help_text="If it was imported: its id where it began, which its pseudonyms depend on."
    )
    ancestors = models.JSONField(
        default=list,
        help_text="If it was imported: the studies that it is a copy of, as the journal names them.",
    )
    created = models.DateTimeField(auto_now_add=True)
    archived = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.title

    @property
    def spec(self) -> StudyDocument:
        """Its own keys, which hold for all its rounds. They are parsed at each use."""
        return StudyDocument.model_validate(self.document)

    @property
    def items(self) -> models.QuerySet["Item"]:
        """The imported items. An import under way writes beyond `item_count`, and moves it last."""
        imported = Item.objects.filter(study=self, position__lt=self.item_count, removed=None)
        return imported.order_by("position")

    def items_with(self, keys: Iterable[str]) -> models.QuerySet["Item"]:
        """Those with these ids, in no order. Given a range or order of positions, SQLite would read all items."""
        found = Item.objects.filter(study=self, key__in=keys, removed=None)
        return found.alias(unindexed=models.F("position") + 0).filter(unindexed__lt=self.item_count)

    @property
    def removed_items(self) -> models.QuerySet["Item"]:
        """Their ids, positions and times of removal. A later item may have one of these ids."""
        return Item.objects.filter(study=self, removed__isnull=False).order_by("position")

    @property
    def item_total(self) -> int:
        """How many items it has now."""
        return self.item_count - self.removed_count


class Role(models.TextChoices):
    """From the least to the most allowed."""

    VIEWER = "viewer"
    CURATOR = "curator"
    OWNER = "owner"


class Membership(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)
    invited = models.BooleanField(default=False, help_text="It opens nothing until its link is followed.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_role_per_study")]

    def __str__(self) -> str:
        return f"{self.user} as {self.role}"


class Item(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="+", db_index=False)
    position = models.PositiveIntegerField()
    key = models.TextField(help_text="The id that researchers and participants see.")
    text = models.TextField(blank=True, help_text="Empty while only the id is known.")
    original = models.TextField(blank=True, help_text="The text as uploaded, if a preparation changed it.")
    text2 = models.TextField(blank=True, help_text="The second text of a pair.")
    target = models.TextField(blank=True)
    topic = models.TextField(blank=True)
    parent = models.TextField(blank=True, help_text="The key of the item that this one replies to.")
    image = models.TextField(blank=True, default="", db_default="", help_text="The name of its image's file.")
    image_file = models.JSONField(null=True, help_text="Once that is uploaded: its code, width and height.")
    columns = models.JSONField(default=dict)
    given = models.JSONField(null=True, help_text="If it came as an id alone: which upload filled in what.")
    removed = models.DateTimeField(null=True, help_text="When it was taken back. Only its id remains.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "key"], condition=models.Q(removed=None), name="item_ids_are_unique"
            ),
            models.UniqueConstraint(fields=["study", "position"], name="items_are_ordered"),
        ]
        indexes = [
            models.Index(
                fields=["study", "position"], condition=models.Q(removed__isnull=False), name="removed_items"
            ),
            models.Index(
                fields=["study", "position"], condition=models.Q(text="", removed=None), name="bare_ids"
            ),
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def shown_text(self) -> str:
        return self.text or self.key


SHOWN_FIELDS = ("key", "text", "text2", "target", "topic")


def shown_item(key: str, text: str, text2: str, target: str, topic: str) -> ShownItem:
    """A row of `SHOWN_FIELDS` as participants and kinds get it."""
    item = ShownItem(id=key, text=text)
    if text2:
        item["text2"] = text2
    if target:
        item["target"] = target
    if topic:
        item["topic"] = topic
    return item


class ItemImage(models.Model):
    """An image that one or more items show. As a row, it is backed up and erased together with them."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="item_images", db_index=False)
    code = models.CharField(max_length=32, default=new_code)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "code"], name="image_codes_are_unique")]

    def __str__(self) -> str:
        return self.code


class Image(models.Model):
    """A picture for instructions. Participants have no account, so its address is its secret."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="images")
    name = models.CharField(max_length=200)
    code = models.CharField(max_length=32, unique=True, default=new_code)
    content_type = models.CharField(max_length=20)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="image_names_are_unique")]

    def __str__(self) -> str:
        return self.name
