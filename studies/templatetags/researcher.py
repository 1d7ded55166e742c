"""What the researcher's templates share."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from studies.access import holds_role
from studies.attribute_names import AttributeNames
from studies.documents.plain_words import plain_message
from studies.errors import Fault
from studies.jobs import queries
from studies.jobs.scheduling import Backlog
from studies.models import Job, Role, Round, Study
from studies.screens.presenting import load_items

register = template.Library()

IN_BUILDER = re.compile(r"rounds\[\d+\]\.|(recruitment|questionnaire|screening)\b")


@register.inclusion_tag("studies/images/beside.html")
def item_context(study: Study, key: str, round: Round | None = None) -> dict[str, Any]:
    """An item's image, and the columns that the round shows with it."""
    return {"study": study, "item": load_items(study.pk, [key], round.spec.show if round else ())[key]}


@register.simple_tag(takes_context=True)
def waiting_for(context: template.RequestContext, job: Job) -> str:
    """All jobs on a page share one look at the backlog."""
    of_page: dict[Any, Any] = context.render_context.dicts[0]
    if "backlog" not in of_page:
        of_page["backlog"] = Backlog()
    return queries.waiting_for(job, of_page["backlog"])


@register.simple_tag(takes_context=True)
def tab(context: template.RequestContext, label: str, name: str, *args: str, exact: bool = False) -> str:
    """A link that is marked on its page and those below it."""
    url, path = reverse(name, args=args), context.request.path
    if path == url or (not exact and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


@register.filter
def allows(study: Study, role: str) -> bool:
    """Whether the visitor has this role or a higher one."""
    return hasattr(study, "role") and holds_role(study, Role(role))


@register.simple_tag
def fault_line(fault: Fault, study: Study | str) -> str:
    """A fault for someone who filled in a form. Where there is no study yet, they wrote a document themselves."""
    message = plain_message(fault.message)
    if not fault.field:
        return message
    if not isinstance(study, Study):
        return format_html("<code>{}</code> {}", fault.field, message)
    if IN_BUILDER.match(fault.field):
        address = f"{reverse('document', args=[study.slug])}#{fault.field}"
        return format_html('{} <a href="{}">Put it right in the builder</a>', message, address)
    words = re.sub(r"[\W_]+", " ", re.sub(r"\[\d+\]", "", fault.field.replace("slug", "short name")))
    return format_html("<strong>{}:</strong> {}", words.strip().capitalize(), message)


@register.simple_tag
def attribute_names(study: Study) -> AttributeNames:
    return AttributeNames(study)


@register.filter
def question(names: AttributeNames, attribute: str) -> str:
    return names.question(attribute)


@register.simple_tag
def answer(names: AttributeNames, attribute: str, value: str) -> str:
    return names.answer(attribute, value)


@register.filter
def worded(attributes: Mapping[str, Any], names: AttributeNames) -> list[tuple[str, Any]]:
    """Each attribute's question and answer. A declined answer stays None."""
    return [(names.question(key), value and names.answer(key, value)) for key, value in attributes.items()]


@register.filter
def round_title(study: Study, slug: str) -> str:
    round = study.rounds.filter(slug=slug).first()
    return round.title if round else slug


@register.filter
def pairs(mapping: Mapping[str, Any] | None) -> Iterable[tuple[str, Any]]:
    """For names that people choose: `mapping.items` in a template would find a key called “items” first."""
    return mapping.items() if mapping else ()
