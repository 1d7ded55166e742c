"""What the researcher's templates share."""

from collections.abc import Iterable, Mapping
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html

from studies.access import holds_role
from studies.models import Role, Study

register = template.Library()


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


@register.filter
def pairs(mapping: Mapping[str, Any] | None) -> Iterable[tuple[str, Any]]:
    """For names that people choose: `mapping.items` in a template would find a key called “items” first."""
    return mapping.items() if mapping else ()
