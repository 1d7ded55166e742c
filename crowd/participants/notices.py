"""What the study's home says about its participants."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone

from crowd.models import Note, Ruling
from studies.models import Study
from studies.notices import RECENT, Notice


def notices_of_people(study: Study, **details: Any) -> list[Notice]:
    since = timezone.now() - RECENT
    counts = Note.objects.filter(enrolment__round__study=study, handled=False).aggregate(
        reports=Count("id", filter=Q(assignment__isnull=False)),
        comments=Count("id", filter=Q(assignment=None)),
    )
    overruled = Exists(Ruling.objects.filter(participant=OuterRef("participant"), pk__gt=OuterRef("pk")))
    excluded = Ruling.objects.filter(~overruled, participant__study=study, automatic=True, created__gt=since)
    news = [
        (counts["reports"], "Open reports on items", "notes", ""),
        (counts["comments"], "Open comments from participants", "notes", ""),
        (
            excluded.exclude(participant__exclusion="").values("participant").distinct().count(),
            "Participants whom a limit excluded lately",
            "participants",
            "?view=excluded",
        ),
        (study.withdrawals.filter(created__gt=since).count(), "Recent withdrawals", "withdrawals", ""),
    ]
    return [
        Notice(f"{words}: {count:,}.", link=reverse(page, args=[study.slug]) + query)
        for count, words, page, query in news
        if count
    ]
