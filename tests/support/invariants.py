from collections import Counter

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
