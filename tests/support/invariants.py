from collections import Counter

from django.db.models import F

from studies.models import Assignment, Quota


def assert_places_add_up():
    """Every quota's count is exactly its live leases and counted answers."""
    holding = Assignment.objects.filter(
        state__in=["leased", "answered"], purpose="work", surplus=False, enrolment__participant__exclusion=""
    )
    counted = Counter(holding.values_list("unit", "enrolment__pool"))
    assert {
        (quota.unit_id, quota.pool): quota.taken for quota in Quota.objects.filter(taken__gt=0)
    } == counted


def assert_no_surplus_beside_a_free_place():
    """Except in a closed round, whose late answers stay out."""
    surplus = Assignment.objects.filter(
        state="answered", surplus=True, enrolment__participant__exclusion="", unit__round__closed=None
    )
    free = Quota.objects.filter(taken__lt=F("places") + F("reserve"))
    assert not set(surplus.values_list("unit", "enrolment__pool")) & set(free.values_list("unit", "pool"))
