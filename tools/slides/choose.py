"""Choose what goes on a chapter's slides. docs/writing.md has the rules."""

import re
from collections.abc import Iterator
from copy import deepcopy

from lxml import html
from lxml.html import HtmlElement
from lxml.html.builder import CLASS, E

from tools.source import PROVED

# With their tags, which spare the search a look at each of the formulas' elements.
NEVER_SHOWN = (
    "a.headerlink, p.used-by, button.enlarge, div.lc-bar, p.notebook-links,"
    " p.lc-progress, details.solution, section#exercises, summary"
)
MARKED = {"tag_slide", "tag_no-slide"}
# A claim may hold a colon too, so the evidence is known by the words of verify.py.
EVIDENCE = r"[^:]*(?:\d draws|\d pairs|the two sides differ)[^:]*?"
VERDICT = re.compile(
    rf"([✓✗]) (.*?)(?:: ({EVIDENCE}))?(?: \(rejected, as it should be\))?"
)
BETWEEN_SENTENCES = re.compile(r"(?<=[.?])\s+(?=[A-Z]|<a |<span )")


def slides(body: HtmlElement) -> Iterator[HtmlElement]:
    """Yield the slides of a page, which is taken apart to make them."""
    for extra in body.cssselect(NEVER_SHOWN):
        extra.drop_tree()
    for wrapper in body.cssselect("div.lc-cell, div.pst-scrollable-table-container"):
        wrapper.drop_tag()
    chapter = body.find("section")
    names = {box.get("id"): _name(box) for box in body.cssselect("div.proof")}
    outline = [_as("li", heading) for heading in chapter.findall("section/h2")]
    yield E.section(CLASS("title"), _as("h1", chapter.find("h1")), E.ul(*outline))
    opening = list(filter(_is_shown, chapter.findall("p")))
    question = _with_its_ending(opening[0]) if opening else []
    yield _slide("question", E.h2("The question"), question)
    rest = [part for part in chapter if part not in question]
    yield from _under(E.h2("The question"), _blocks(rest, names))
    for section in chapter.findall("section"):
        heading = section.find("h2")
        if section.get("id") == "summary":
            yield _slide("summary", _as("h2", heading), _points(section[1:]))
            blocks = section.cssselect("div.cell")
        else:
            blocks = section.xpath("descendant-or-self::section[h2 or h3 or h4]/*")
        yield from _under(heading, _blocks(blocks, names))


def _under(heading: HtmlElement, run: Iterator[HtmlElement]) -> Iterator[HtmlElement]:
    for slide in run:
        slide.insert(0, _as("header", heading))
        yield slide


def _blocks(blocks: list[HtmlElement], names: dict[str, str]) -> Iterator[HtmlElement]:
    unproved: list[HtmlElement] = []
    passage: list[HtmlElement] = []
    for block in blocks:
        classes = set(block.classes)
        is_result = "proof" in classes and bool(classes & set(PROVED))
        if is_result:
            unproved.append(block)
        if block.get("id") == "proof":
            if unproved and _is_shown(result := unproved.pop()) and _is_shown(block):
                yield _slide("result proof", _as("h2", result[0]), [_idea(block)])
        elif block in passage or block.tag in ("section", "h1", "h2", "h3", "h4"):
            continue
        elif "proof" in classes and _is_shown(block):
            kind = "result" if is_result else "statement"
            yield _slide(kind, _as("h2", block[0]), list(block[1]))
        elif "cell" in classes and _is_shown(block):
            yield from _cell(block, names)
        elif block.tag == "blockquote" and _is_wanted(block):
            yield _slide("summary", None, _points(block.findall("div/*")))
        elif _is_prose(block) or "tag_slide" in classes:
            passage = _with_its_ending(block)
            if any(map(_is_wanted, passage)) and all(map(_is_shown, passage)):
                yield _slide("prose", None, passage)


def _is_shown(block: HtmlElement) -> bool:
    return not {"no-slide", "tag_no-slide"} & set(block.classes)


def _is_prose(block: HtmlElement) -> bool:
    return block.tag in ("p", "ol", "ul") or "math" in block.classes


def _is_wanted(block: HtmlElement) -> bool:
    """Say whether a block is marked, or is an equation that a statement may cite."""
    return "tag_slide" in block.classes or block.get("id", "").startswith("equation-")


def _slide(kind: str, title: HtmlElement | None, parts: list) -> HtmlElement:
    heading = [] if title is None else [title]
    body = E.div(CLASS("body"), *map(deepcopy, parts))
    for part in body.xpath(".//*[@id]"):
        del part.attrib["id"]
    return E.section(CLASS(kind), *heading, body)


def _as(tag: str, element: HtmlElement) -> HtmlElement:
    """Return the content of an element, under another tag."""
    return E(tag, element.text or "", *map(deepcopy, element))


def _name(box: HtmlElement) -> str:
    return "".join(box.xpath("p/span[@class='caption-number']/text()")).strip()


def _with_its_ending(first: HtmlElement) -> list[HtmlElement]:
    """Return a block, and the formulas, lists and words that finish its sentence."""
    parts = [first]
    for block in first.itersiblings():
        words = parts[-1].text_content().strip()
        if re.search(r"[.?!][)”]?$", words) or not _is_prose(block):
            break
        parts.append(block)
    return parts


def _idea(proof: HtmlElement) -> HtmlElement:
    proof[0].find("em").text = "Idea of the proof."
    return E.div(CLASS("idea"), *map(deepcopy, _with_its_ending(proof[0])))


def _lead(cell: HtmlElement) -> list[HtmlElement]:
    """Return the paragraph that introduces a cell, if it can stand alone."""
    above = cell.getprevious()
    if above is None or above.tag != "p" or MARKED & set(above.classes):
        return []
    starts_a_sentence = not (above.text or "")[:1].islower()
    return [E.div(CLASS("lead"), deepcopy(above))] * starts_a_sentence


def _points(blocks: list[HtmlElement]) -> list[HtmlElement]:
    """Make a point of each sentence, and keep lists, formulas and tables whole."""
    parts = []
    for block in filter(_is_shown, blocks):
        if block.tag == "p":
            markup = html.tostring(_as("p", block), encoding="unicode")
            markup = BETWEEN_SENTENCES.sub("</p><p>", markup)
            parts += html.fragments_fromstring(markup)
        elif block.tag != "aside" and "cell" not in block.classes:
            parts.append(block)
    return parts


def _cell(cell: HtmlElement, names: dict[str, str]) -> Iterator[HtmlElement]:
    tags = [name.removeprefix("tag_") for name in cell.classes]
    if "slide-code" in tags:
        yield _slide("code", None, cell.cssselect(".cell_input pre"))
    tested = [tag.removeprefix("tests-") for tag in tags if tag.startswith("tests-")]
    outputs = cell.cssselect(".cell_output > :not(figure):not(img)")
    refutes = any("✗" in text for text in cell.xpath(".//pre/text()"))
    # A hidden cell that rejects nothing only compares the package with the text.
    checks = refutes or (tested and "hide-input" not in tags)
    marked = {"slide", "slide-code"} & set(tags)
    if outputs and (checks or marked or cell.find(".//table") is not None):
        results = " and ".join(names[label] for label in tested if label in names)
        title = f"Checking {results}" if results else "Checks" * refutes
        parts = [part for output in outputs for part in _output(output)]
        yield _slide("checks", E.h2(title) if title else None, _lead(cell) + parts)
    for figure in cell.cssselect(".cell_output > figure"):
        picture = figure.cssselect(".lc-live, img")[0]
        yield _slide("figure", None, [picture, *figure.findall("figcaption/p")])


def _output(output: HtmlElement) -> Iterator[HtmlElement]:
    """Yield a table whole, and printed text as its verdicts and the rest."""
    if output.find(".//pre") is None:
        yield output
        return
    for part in re.split(r"(?m)^([✓✗] .*)\n?", output.text_content()):
        if verdict := VERDICT.fullmatch(part):
            sign, claim, evidence = verdict.groups("")
            kind = "passed" if sign == "✓" else "rejected"
            words = E.span(f"{claim} ", E.small(evidence))
            yield E.p(CLASS(f"verdict {kind}"), E.b(sign), words)
        elif part.strip():
            yield E.pre(part.strip("\n"))
