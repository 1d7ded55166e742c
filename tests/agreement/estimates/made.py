"""A made-up corpus whose truth is known, a biased model, and people who tell the truth."""

from agreement.labellers.actions import add_labeller, finish_labeller, write_labels
from agreement.labellers.labels import ItemLabel
from tests.support.in_process import round_of

SIZE = 400


def truth(number):
    """A fifth is against in January, and four fifths in February."""
    return "against" if number % 5 < (1 if number < SIZE // 2 else 4) else "favor"


def corpus(start=0, stop=SIZE):
    return [
        {
            "id": f"t{number}",
            "text": f"Post {number}",
            "date": f"2024-0{1 if number < SIZE // 2 else 2}-{number % 28 + 1:02}",
            "site": "small" if number % 20 == 7 else "large",
        }
        for number in range(start, stop)
    ]


def model_labels(round, name="made-up", **changes):
    """It takes every fourth post that is against for one in favor, and is less sure then."""
    labeller = add_labeller(round, "", name, "uploaded")
    wrong = [truth(number) == "against" and number % 4 == 0 for number in range(SIZE)]
    labels = (
        ItemLabel(n, "favor" if wrong[n] else truth(n), 0.5 if wrong[n] else 0.6 + n % 7 / 20)
        for n in range(SIZE)
    )
    write_labels(labeller, (label._replace(**changes) for label in labels))
    finish_labeller(labeller)
    return labeller


def number_of(screen):
    return int(screen["items"][0]["id"][1:])


def label(round, most=None):
    person = round.join()
    person.work(lambda screen: {"stance": truth(number_of(screen))}, most)
    return person


def launch(api, **round):
    round = {"slug": "main", "kind": "stance", "judgments_per_unit": 1, "order": None} | round
    return api.open(api.create(round, items=corpus()), "main")


def labelled(api, size=60, most=None):
    round = launch(api, sample={"size": size})
    model_labels(round_of(round))
    label(round, most)
    return round


def estimates(round, **options):
    return round.researcher.result(round.act("estimates", **options))
