"""What models say of a study's items is written, read back and erased."""

import pytest

from agreement.labellers.actions import add_labeller, delete_labellers, finish_labeller, write_labels
from agreement.labellers.labels import ItemLabel
from agreement.labellers.queries import labelled_until, labellers_of, labels_at, stream_labels
from agreement.models import LabelBlock
from studies.errors import Conflict, Missing, Refusal
from studies.removal.actions import remove_items
from tests.support.in_process import round_of


@pytest.fixture
def labeller(api, monkeypatch):
    monkeypatch.setattr(LabelBlock, "SIZE", 4)
    return add_labeller(round_of(api.launch("stance", 10)), "", "made-up", "uploaded")


def test_labels_come_back_in_order_and_a_second_writing_replaces_them(labeller):
    learned = ItemLabel(5, "favor", 0.99, True, "against", 0.6)
    write_labels(labeller, [ItemLabel(9, 0.0), ItemLabel(0, "favor", 0.123456), learned, ItemLabel(2, [])])
    write_labels(labeller, [ItemLabel(0, "none", 0.123456)])
    expected = [ItemLabel(0, "none", 0.1235), ItemLabel(2, []), learned, ItemLabel(9, 0.0)]
    assert list(stream_labels(labeller)) == expected
    assert list(stream_labels(labeller, 1)) == expected[1:]
    assert labels_at(labeller, [5, 6]) == {5: learned}
    assert (labeller.count, labelled_until(labeller)) == (4, 10)


def test_a_model_is_not_judged_on_what_it_learned_from():
    assert ItemLabel(0, "favor", 0.9).fair == ("favor", 0.9)
    assert ItemLabel(0, "favor", 0.9, True, "none", 0.4).fair == ("none", 0.4)
    assert ItemLabel(0, "favor", 0.9, True).fair == (None, None)


def test_only_a_finished_labeller_serves(labeller):
    round = labeller.study.rounds.get()
    write_labels(labeller, [ItemLabel(0, "favor")])
    assert labellers_of(round, "stance") == []
    finish_labeller(labeller)
    assert labellers_of(round, "stance") == [labeller]
    with pytest.raises(Conflict, match="already"):
        add_labeller(round, "stance", "made-up", "bundled")
    with pytest.raises(Refusal, match="no such question"):
        add_labeller(round, "stanze", "other", "bundled")


def test_a_removed_item_loses_its_label_and_gets_none_from_a_job_that_read_it_before(labeller):
    labels = [ItemLabel(position, "favor", 1, True, "none") for position in range(10)]
    write_labels(labeller, labels)
    remove_items(labeller.study, [item.key for item in labeller.study.items.filter(position__in=[1, 8, 9])])
    for _ in range(2):
        labeller.refresh_from_db()
        assert [label.position for label in stream_labels(labeller)] == [0, 2, 3, 4, 5, 6, 7]
        assert (labeller.count, labelled_until(labeller)) == (7, 8)
        write_labels(labeller, labels)


def test_a_deleted_labeller_takes_no_more_labels(labeller):
    write_labels(labeller, [ItemLabel(0, "favor")])
    delete_labellers(labeller.study.labellers.all())
    with pytest.raises(Missing):
        write_labels(labeller, [ItemLabel(1, "favor")])
    assert not LabelBlock.objects.exists()
