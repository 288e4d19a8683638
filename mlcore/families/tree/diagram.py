"""The tree as boxes of text over curved lines. `pages/static/tree.css` is its browser side.

Each part names the stages at which it is there, so the diagram grows as the player runs.
"""

from typing import Any

from mlcore import words
from mlcore.families.tree.layout import Place, places
from mlcore.families.tree.nodes import ROOT, nodes_of
from mlcore.families.tree.questions import Questions
from mlcore.figures import markup, style
from mlcore.figures.blocks import Diagram
from mlcore.figures.markup import Html
from mlcore.scene.fitted import Fitted
from mlcore.scene.scene import Scene

_ONE_LINE = 12  # characters of a question
_SHORT_NAME = 4  # characters of a class
_ROWS_IN_VIEW = 7
_THICKEST = 14  # pixels


def during(first: int, end: int) -> Html:
    """Style for a part of class `staged`, which is there from stage `first` until before `end`."""
    return Html("--from:{};--until:{};").format(first, end)


class TreeDiagram:
    def __init__(self, scene: Scene, fitted: Fitted[Any], questions: Questions) -> None:
        self._fitted, self._questions = fitted, questions
        self._nodes = nodes = nodes_of(fitted)
        self._stage, self._chosen = nodes.stage(scene), nodes.chosen(scene)
        wanted = {*questions.star_path, *nodes.path_to(self._chosen or ROOT)}
        leaf_width = 1.5 if max(map(len, fitted.class_names)) > _SHORT_NAME else 1
        self._places = places(nodes, wanted, lambda node: questions.at(node)[-2:], leaf_width)
        self._asked = {at: questions.at(at) for at, place in self._places.items() if place.is_open}
        self._rows = 1 + max(place.row for place in self._places.values())

    def hint(self) -> Html:
        hint = Html("<b>Choose any box</b> to see its region and why it is there.")
        if len(self._asked) < self._nodes.splits:
            hint += " A box such as +5 holds 5 more splits."
        if self._rows > _ROWS_IN_VIEW:
            hint += f" Scroll the tree to see all {self._rows} rows."
        return markup.paragraph(hint, "quiet")

    def block(self) -> Diagram:
        tall = any(len(str(question)) > _ONE_LINE for question in self._asked.values())
        lit_last = sorted(self._places.keys() - {ROOT}, key=self._questions.star_path.__contains__)
        drawing = Html(
            '<div class="tree{}{}" style="--rows:{};--shown:{}"><svg viewBox="0 0 100 {}" '
            'preserveAspectRatio="none" aria-hidden="true">{}</svg>{}</div>'
        ).format(
            " tall" if tall else "",
            " scrolls" if self._rows > _ROWS_IN_VIEW else "",
            self._rows,
            self._stage,
            self._rows,
            Html().join(map(self._line_to, lit_last)),
            self._branch(ROOT, ""),
        )
        leaves = words.counted(self._stage + 1, "leaf", "leaves")
        return Diagram(drawing, f"The tree, which has {leaves}. Each node is a button.")

    def _line_to(self, node: int) -> Html:
        """As thick as its share of the samples."""
        top, end = self._places[self._nodes.parent[node]], self._places[node]
        return Html(
            '<path class="staged{lit}" style="{when}" stroke-width="{width:.1f}" '
            'd="M{x0:.2f},{y0}C{x0:.2f},{y} {x1:.2f},{y} {x1:.2f},{y1}"/>'
        ).format(
            lit=" lit" if node in self._questions.star_path else "",
            when=self._from(self._nodes.born[node]),
            width=2 + (_THICKEST - 2) * self._nodes.size[node] / self._nodes.size[ROOT],
            x0=100 * top.x,
            x1=100 * end.x,
            y0=end.row - 0.5,
            y=end.row,
            y1=end.row + 0.5,
        )

    def _branch(self, node: int, answer: str) -> Html:
        """Its boxes in reading order: a question, all that follows a yes, then the rest."""
        html = self._box(node, answer)
        if question := self._asked.get(node):
            html += self._branch(question.yes, "yes") + self._branch(question.no, "no")
        return html

    def _box(self, node: int, answer: str) -> Html:
        place, lit = self._places[node], node in self._questions.star_path
        kinds = {"lit": lit, "chosen": node == self._chosen, "folded": not place.is_open}
        attributes = Html(' aria-hidden="true"')
        if self._nodes.born[node] <= self._stage:
            attributes = Html('{0} title="{1}" aria-label="{1}" aria-pressed="{2}"').format(
                markup.focusing(node), self._title(node, answer), str(kinds["chosen"]).lower()
            )
        box = Html('<div id="node-{}" class="staged node {}" style="{}{}"{}>{}</div>').format(
            node,
            " ".join(kind for kind, holds in kinds.items() if holds),
            self._from(self._nodes.born[node]),
            _at(place),
            attributes,
            self._as_leaf(node) + self._as_split(node) + self._mix(node),
        )
        return box + self._answer(node, answer) if answer and (lit or place.row == 1) else box

    def _as_leaf(self, node: int) -> Html:
        """Every node is a leaf until it is split."""
        slot = int(self._fitted.slots[self._nodes.winner[node]])
        return Html(
            '<span class="staged leaf" style="{}--class:{}">{}<small>{}{:,}</small></span>'
        ).format(
            during(0, self._nodes.split[node]),
            style.colour(slot),
            markup.class_tag(self._fitted.samples, slot),
            Html("<b>★</b>") if node in self._questions.star_path else "",
            self._nodes.size[node],
        )

    def _as_split(self, node: int) -> Html:
        if not self._nodes.children(node):
            return Html()
        text = Html("<span>+{:,}</span>").format(len(self._nodes.branch(node)) // 2)
        if question := self._asked.get(node):
            text = Html("<span>{}</span> <span>{} {}?</span>").format(*question[:3])
        when = self._from(self._nodes.split[node])
        return Html('<span class="staged split" style="{}">{}</span>').format(when, text)

    def _mix(self, node: int) -> Html:
        """A bar of its classes, by weight."""
        parts = (
            Html('<i style="flex:{};background:{}"></i>').format(
                f"{100 * share:.3f}", style.colour(slot)
            )
            for slot, share in zip(self._fitted.slots, self._nodes.shares[node], strict=True)
            if share
        )
        return Html('<span class="mix">{}</span>').format(Html().join(parts))

    def _answer(self, node: int, answer: str) -> Html:
        """The word on the line that leads to a node."""
        top, end = self._places[self._nodes.parent[node]], self._places[node]
        middle = end._replace(x=(top.x + end.x) / 2)
        return Html('<small class="staged" style="{}{}" aria-hidden="true">{}</small>').format(
            self._from(self._nodes.born[node]), _at(middle), answer
        )

    def _title(self, node: int, answer: str) -> str:
        nodes, names = self._nodes, self._fitted.class_names
        if nodes.split[node] > self._stage:
            what = f"Leaf that predicts {names[nodes.winner[node]]}."
        elif node in self._asked:
            what = f"{self._asked[node]}?"
        else:
            what = f"Folded branch with {words.counted(len(nodes.branch(node)) // 2, 'split')}."
        counts = [f"{name}: {n:,}" for name, n in zip(names, nodes.counts(node), strict=True) if n]
        way = f"If {answer} to {self._asked[nodes.parent[node]]}: " if answer else ""
        star = " On ★'s path." if node in self._questions.star_path else ""
        return (
            f"{way}{what} {words.counted(nodes.size[node], 'sample')} ({', '.join(counts)}).{star}"
        )

    def _from(self, stage: int) -> Html:
        return during(stage, self._nodes.splits + 1)


def _at(place: Place) -> Html:
    return Html("--row:{};--x:{:.2%};--width:{:.2%}").format(place.row, place.x, place.width)
