"""Terms that explain themselves on a tap. They are in `glossary.toml`; `glossary.js` opens them."""

import re
import tomllib
from importlib.resources import files

from markupsafe import Markup, escape

_ENTRIES = tomllib.loads(files(__package__).joinpath("glossary.toml").read_text("utf-8"))
MEANINGS: dict[str, str] = {term: entry["means"] for term, entry in _ENTRIES.items()}
_TERM_OF = {
    str(escape(spelling)).lower(): term
    for term, entry in _ENTRIES.items()
    for spelling in (term, f"{term}s", *entry.get("also", ()))
}
_SPELLINGS = "|".join(map(re.escape, sorted(_TERM_OF, key=len, reverse=True)))
_TERM_OR_SKIPPED = re.compile(
    r"<(a|button|code|summary)\b.*?</\1>"  # Code, and what already acts on a tap.
    r'|<span (?:class="(?:class|term)"|data-(?:live|frames)=).*?</span>'
    r"|<[^>]*>|“[^”]*”"  # Users' names are given in quotes.
    rf"|(?<![\w-])(?P<term>(?a:{_SPELLINGS}))(?![\w-])",
    re.IGNORECASE | re.DOTALL,
)
_MARK = Markup(
    '<span class="term" data-term="{}" role="button" tabindex="0" aria-description="{}">{}</span>'
)
_MARKED = re.compile(r'<span class="term" data-term="([^"]*)"[^>]*>([^<]*)</span>')


def explained(text: str) -> Markup:
    """Our own text or HTML, with the first use of each term marked.

    Users' words go in afterwards: `explained("The margin of {}").format(name)`.
    """

    def marked(found: re.Match[str]) -> str:
        if not (spelling := found["term"]):
            return found[0]
        term = _TERM_OF[spelling.lower()]
        return _MARK.format(term, MEANINGS[term], Markup(spelling))

    return first_uses(Markup(_TERM_OR_SKIPPED.sub(marked, str(escape(text)))))


def first_uses(html: Markup) -> Markup:
    """The same HTML, with the mark taken off each repeat of a term."""
    seen: set[str] = set()

    def once(found: re.Match[str]) -> str:
        is_repeat = found[1] in seen
        seen.add(found[1])
        return found[2] if is_repeat else found[0]

    return Markup(_MARKED.sub(once, str(html)))
