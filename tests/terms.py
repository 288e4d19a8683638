import re


def unmarked(html):
    """The HTML without the glossary's marks, which split sentences and hold words of their own."""
    return re.sub(r'<span class="term"[^>]*>([^<]*)</span>', r"\1", str(html))
