"""The markup that pages repeat. researcher.css says how each part looks."""

from django import forms, template
from django.forms.utils import flatatt
from django.template.loader import render_to_string
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

register = template.Library()

ASSETS = {"css": '<link rel="stylesheet" href="{}">', "js": '<script type="module" src="{}"></script>'}


@register.simple_tag
def assets(*names: str) -> str:
    """Loads style sheets and modules from static/standpoint/."""
    tags = (format_html(ASSETS[name.rpartition(".")[2]], static(f"standpoint/{name}")) for name in names)
    return mark_safe("".join(tags))


@register.simple_block_tag
def card(content: str, title: str, look: str = "stack") -> str:
    return format_html('<section class="card {}"><h2>{}</h2>{}</section>', look, title, content)


@register.simple_block_tag
def empty_state(content: str, title: str) -> str:
    """Stands where there is nothing to show yet. Its content says what to do next."""
    return format_html('<div class="empty"><h2>{}</h2>{}</div>', title, content)


@register.simple_block_tag(takes_context=True)
def post_form(context: template.Context, content: str, **attributes: str) -> str:
    """A form that is sent by POST, with the token that it needs."""
    token = format_html('<input type="hidden" name="csrfmiddlewaretoken" value="{}">', context["csrf_token"])
    return format_html('<form method="post"{}>{}{}</form>', flatatt(attributes), token, content)


@register.simple_block_tag
def labelled(content: str, field: forms.BoundField, look: str = "") -> str:
    """A field under a label that the page words itself."""
    return render_to_string("shared/field.html", {"field": field, "own_label": content, "field_class": look})


@register.simple_block_tag
def table(content: str, *headings: str, numbers: int = 0, look: str = "stacked") -> str:
    """Its content is its rows. The last `numbers` columns hold figures."""
    words = len(headings) - numbers
    head = format_html_join("", '<th scope="col">{}</th>', zip(headings[:words]))
    head += format_html_join("", '<th scope="col" class="number">{}</th>', zip(headings[words:]))
    return format_html(
        '<table class="table {}"><thead><tr>{}</tr></thead><tbody>{}</tbody></table>', look, head, content
    )


@register.simple_tag(takes_context=True)
def say(context: template.Context, name: str, **values: object) -> str:
    """A string for participants, in the context's `wording`."""
    return format_html("<bdi>{}</bdi>", context["wording"].say(name, **values))
