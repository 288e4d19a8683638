"""The Markdown of an exercise or a lesson. Its HTML stays text, and it fetches no image."""

from markdown_it import MarkdownIt

from mlcore.figures.glossary import explained
from mlcore.figures.markup import Html

_MARKDOWN = MarkdownIt("commonmark", {"html": False}).disable("image")


def rendered(markdown: str, kind: str = "") -> Html:
    return Html('<div class="prose {}">{}</div>').format(
        kind, explained(Html(_MARKDOWN.render(markdown)))
    )
