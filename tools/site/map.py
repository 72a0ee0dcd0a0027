"""Fill the page that shows what rests on what. static/map.js draws it."""

import json
from html import escape
from itertools import groupby

from docutils import nodes
from sphinx.application import Sphinx

from tools.site import PARALLEL_SAFE, raw_html
from tools.site.dependencies import MAP, Graph


def _list_the_way(graph: Graph, label: str, page: str) -> nodes.bullet_list:
    """List what a statement rests on, one chapter to an item."""
    chapters = nodes.bullet_list(bullet="-")
    for _, steps in groupby(graph.way_to(label), lambda s: graph.statements[s].page):
        line = nodes.paragraph()
        for step in steps:
            title = nodes.Text(f" ({graph.statements[step].title}). ")
            line += [graph.link(step, page), title]
        chapters += nodes.list_item("", line)
    return chapters


def _as_json(graph: Graph) -> str:
    uri, titles = graph.app.builder.get_relative_uri, graph.app.env.titles
    return json.dumps(
        {
            label: {
                "name": graph.name(label),
                "title": statement.title,
                "chapter": titles[statement.page].astext(),
                "href": f"{uri(MAP, statement.page)}#{label}",
                "uses": graph.uses[label],
                "way": graph.way_to(label),
            }
            for label, statement in graph.statements.items()
        }
    )


def fill_map(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """List the way to LABEL in each section labelled way-to-LABEL, in print too."""
    graph = Graph(app)
    for section in doctree.findall(nodes.section):
        for label in graph.statements:
            if f"way-to-{label}" in section["ids"]:
                # Under the heading: the section ends with the next one's label.
                section.insert(1, _list_the_way(graph, label, page))
    if page == MAP and app.builder.name == "html":
        top = doctree.next_node(nodes.section)
        top.insert(
            top.first_child_matching_class(nodes.section),
            raw_html(
                f'<div id="map" data-statements="{escape(_as_json(graph))}"></div>'
                '<script src="../_static/map.js"></script>'
            ),
        )


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("tools.site.dependencies")
    app.add_css_file("map.css")
    app.connect("doctree-resolved", fill_map)
    return PARALLEL_SAFE
