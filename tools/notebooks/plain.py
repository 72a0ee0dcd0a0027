"""Turn the book's MyST into Markdown that any notebook viewer can show."""

import re
import textwrap
from collections.abc import Container, Iterator
from dataclasses import dataclass, field

from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from pybtex.database import Entry
from pybtex.richtext import Text
from sphinx.pycode import ModuleAnalyzer
from sphinx.util.nodes import split_explicit_title

from tools.exercises import mark
from tools.notebooks.inline import rewrite
from tools.source import CHAPTERS, STATEMENTS, Directive, Target, as_directive, parse

ROLES = {
    "doc": ("page",),
    "eq": ("equation",),
    "numref": ("figure", "exercise"),
    "prf:ref": STATEMENTS,
    "ref": ("section",),
}
ASIDES = {"margin": "Aside", "note": "Note", "warning": "Warning"}
UNSEEN = ("myst_line_comment", "myst_target")
PROSE = ("paragraph", "heading", "tr", "html_block")
NOT_PROSE = (*UNSEEN, "fence", "colon_fence", "math_block", "math_block_label")


@dataclass
class Converter:
    """Converts prose, and collects in `unknown` the labels that it cannot find.

    A reference becomes a link if its page is one of `linked`.
    """

    targets: dict[str, Target]
    bibliography: dict[str, Entry]
    linked: Container[str] = ()
    unknown: list[str] = field(default_factory=list)

    def convert(self, text: str) -> str:
        """Return the plain form of some MyST."""
        return "\n\n".join(filter(str.strip, self._parts(text)))

    def name(self, label: str, kinds: tuple[str, ...]) -> str:
        """Return what the book calls this label, such as "Theorem 2.3"."""
        if label in self.targets and self.targets[label].kind in kinds:
            return self.targets[label].text
        self.unknown.append(label)
        return label

    def _parts(self, text: str) -> Iterator[str]:
        """Yield each stretch of prose, and each block that interrupts one."""
        lines, position = text.split("\n"), 0
        prose: list[str] = []
        for block in parse(text).walk(include_self=False):
            if block.type not in PROSE + NOT_PROSE or not block.map:
                continue
            first, end = block.map
            prose += lines[position:first]
            position = end
            if block.type in PROSE:
                prose.append(self._prose(block, "\n".join(lines[first:end])))
                continue
            yield "\n".join(prose).strip("\n")
            prose = []
            # In a list, this is the indent or the item's marker. A label has no markup.
            margin = lines[first].partition(block.markup or "(")[0]
            plain = self._block(block, lines[first:end])
            yield margin + textwrap.indent(plain, " " * len(margin)).lstrip()
        yield "\n".join(prose + lines[position:]).strip("\n")

    def _block(self, block: SyntaxTreeNode, lines: list[str]) -> str:
        if block.type in UNSEEN:
            return ""
        if block.type == "math_block":
            return f"$${_one_line(block.content)}$$"
        if block.type == "math_block_label":
            number = self.name(block.info, ("equation",)).strip("()")
            return rf"$${_one_line(block.content)} \tag{{{number}}}$$"
        if len(lines) < 2 or not lines[-1].strip().startswith(block.markup):
            raise ValueError(f"This fence has no partner in its cell: {lines[0]}")
        if directive := as_directive(block):
            return self._directive(directive)
        return f"{block.markup}{block.info}\n{block.content}{block.markup}"

    def _directive(self, directive: Directive) -> str:
        kind = directive.name.removeprefix("prf:")
        if kind == "literalinclude":
            return f"```python\n{_included_source(directive)}\n```"
        body = self.convert(directive.body)
        if kind == "proof":
            ends_in_a_sentence = re.search(r"[.?)]$", body)
            return _lead("*Proof.*", body) + (" ∎" if ends_in_a_sentence else "\n\n∎")
        if kind in ASIDES:
            return _quote(_lead(f"**{directive.title or ASIDES[kind]}.**", body))
        if kind not in (*STATEMENTS, "exercise"):
            raise ValueError(f"The export has no rule for {{{directive.name}}}.")
        if "label" not in directive.options:
            raise ValueError(f"The {kind} {directive.title!r} needs a :label:.")
        name = self.name(directive.options["label"], (kind,))
        if directive.title:
            name += f" ({rewrite(directive.title, [directive.title], self._inline)})"
        if kind == "exercise":
            words = mark(directive.options.get("class", "").split())
            return f"### {name}\n\n{_lead(f'*{words}.*', body) if words else body}"
        return _quote(f"**{name}**\n\n{body}")

    def _prose(self, block: SyntaxTreeNode, source: str) -> str:
        if block.type == "html_block":  # MyST reads nothing inside it.
            return _without_comments(source)
        runs = [node.content for node in block.walk() if node.type == "inline"]
        bar = r"\|" if block.type == "tr" else "|"  # A bare one would end the cell.
        return rewrite(source, runs, lambda t: self._inline(t).replace("|", bar))

    def _inline(self, token: Token) -> str:
        if token.type == "html_inline":
            return _without_comments(token.content)
        if token.type == "math_inline":
            return f"${_one_line(token.content)}$"
        role = token.meta["name"]
        if role in ("cite:t", "cite:p"):
            return self._citation(role, token.content)
        return self._reference(role, _one_line(token.content))

    def _reference(self, role: str, content: str) -> str:
        if role not in ROLES:
            raise ValueError(f"The export has no rule for {{{role}}}.")
        has_words, words, label = split_explicit_title(content)
        label += ".md" if role == "doc" else ""
        name = self.name(label, ROLES[role])
        if target := self.targets.get(label):
            return self._link(words if has_words else name, target.page, target.anchor)
        return name

    def _citation(self, role: str, content: str) -> str:
        works = []
        for key in map(str.strip, content.split(",")):
            if key not in self.bibliography:
                self.unknown.append(key)
                continue
            entry = self.bibliography[key]
            authors, year = _authors(entry), entry.fields["year"]
            words = f"{authors} ({year})" if role == "cite:t" else f"{authors}, {year}"
            works.append(self._link(words, "bibliography", key))
        return ", ".join(works) if role == "cite:t" else f"({'; '.join(works)})"

    def _link(self, words: str, page: str, cell: str) -> str:
        if page not in self.linked:
            return words
        return f"[{words}]({page}.ipynb{f'#cell-id={cell}' if cell else ''})"


def _one_line(text: str) -> str:
    """A formula goes on one line, or the ">" of a quotation would land inside it."""
    return " ".join(text.split())


def _without_comments(html: str) -> str:
    return re.sub("(?s)<!--.*?-->", "", html)


def _authors(entry: Entry) -> str:
    names = [
        str(Text.from_latex(" ".join(person.prelast_names + person.last_names)))
        for person in entry.persons.get("author") or entry.persons["editor"]
    ]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)


def _included_source(directive: Directive) -> str:
    source = (CHAPTERS / directive.title).read_text("utf-8")
    definitions = ModuleAnalyzer.for_string(source, "").find_tags()
    _, first, last = definitions[directive.options["pyobject"]]
    return textwrap.dedent("\n".join(source.splitlines()[first - 1 : last]))


def _lead(words: str, body: str) -> str:
    """Put the words before the body, on the same line if it opens with a sentence."""
    opens_with_a_sentence = body and parse(body).children[0].type == "paragraph"
    return words + (" " if opens_with_a_sentence else "\n\n") + body


def _quote(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())
