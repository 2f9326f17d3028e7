"""Django's `url` and `static` tags, answering from memory."""

from django import template
from django.template.base import Parser, Token
from django.template.defaulttags import URLNode
from django.template.defaulttags import url as django_url
from django.templatetags.static import StaticNode
from django.utils.html import escape

from frontend.addresses import address, static_address

register = template.Library()


class _Url(URLNode):
    def render(self, context: template.Context) -> str:
        arguments = [argument.resolve(context) for argument in self.args]
        if self.asvar or self.kwargs or not all(type(value) is int for value in arguments):
            return super().render(context)
        return escape(address(self.view_name.resolve(context), *arguments))


class _Static(StaticNode):
    @classmethod
    def handle_simple(cls, path: str) -> str:
        return static_address(path)


@register.tag
def url(parser: Parser, token: Token) -> URLNode:
    node = django_url(parser, token)
    return _Url(node.view_name, node.args, node.kwargs, node.asvar)


register.tag("static", _Static.handle_token)
