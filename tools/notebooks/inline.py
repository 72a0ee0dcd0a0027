"""Replace the roles, the formulas and the HTML in a paragraph, with MyST's own rules.

The rest is copied as the author wrote it, so we must know where each token lies. It
does not say, and its rule is made to note its first and last character.
"""

from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from tools.source import myst_parser

RULES = ("myst_role", "math_inline", "html_inline")


def _noting_its_place(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    def noted(state: StateInline, looking_ahead: bool) -> bool:
        start = state.pos
        matched = rule(state, looking_ahead)
        if matched and not looking_ahead:
            state.tokens[-1].meta["place"] = start, state.pos - 1
        return matched

    return noted


def _parser() -> MarkdownIt:
    parser = myst_parser()
    ruler = parser.inline.ruler
    for name, rule in zip(ruler.get_active_rules(), ruler.getRules(""), strict=True):
        if name in RULES:
            ruler.at(name, _noting_its_place(rule))
    return parser


_PARSER = _parser()


def _places(words: str, source: str, position: int) -> list[int]:
    """Return where each character of the words lies in the source, spaces aside."""
    places = []
    for character in words:
        if not character.isspace():
            position = source.index(character, position) + 1
        places.append(position - 1)
    return places


def rewrite(source: str, runs: list[str], replace: Callable[[Token], str]) -> str:
    """Return the source of a block, with `replace(token)` in place of each token.

    `runs` are its words as MyST reads them, without the markers of a list, a quotation
    or a table: one run for a paragraph, and one for each cell of a row.
    """
    result, copied, position = "", 0, 0
    for words in filter(None, runs):
        places = _places(words, source, position)
        position = places[-1] + 1
        for token in _PARSER.inline.parse(words, _PARSER, {}, []):
            if token.type in RULES:
                first, last = token.meta["place"]
                result += source[copied : places[first]] + replace(token)
                copied = places[last] + 1
    return result + source[copied:]
