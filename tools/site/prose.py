"""A built page's prose as plain Markdown, with its values, citations and numbers filled in."""

import re
from textwrap import indent
from typing import Any
from urllib.parse import urljoin, urlsplit

from bs4 import Tag
from markdownify import MarkdownConverter


class Prose(MarkdownConverter):
    """Markdown that Jupyter shows without MyST. `address` is the page's, or "" if unknown."""

    def __init__(self, address: str) -> None:
        super().__init__(heading_style="atx", bullets="-", code_language="python")
        self.address = address

    def escape(self, text: str, parent_tags: Any) -> str:
        return re.sub(r"[\\*_$<]", r"\\\g<0>", text)

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        if "headerlink" in el.get_attribute_list("class"):
            return ""
        target = urljoin(self.address, str(el.get("href", "")))
        return f"[{text}]({target})" if urlsplit(target).scheme else text

    def convert_span(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f"${_tex(el)}$" if "math" in el.get_attribute_list("class") else text

    def convert_div(self, el: Tag, text: str, parent_tags: Any) -> str:
        classes = el.get_attribute_list("class")
        if "math" in classes:
            number = el.select_one(".eqno")
            tag = rf" \tag{{{number.extract().get_text().strip('()#')}}}" if number else ""
            return f"\n\n$$\n{_tex(el)}{tag}\n$$\n\n"
        if "admonition" not in classes:
            return f"\n\n{text.strip()}\n\n"
        title, _, body = text.strip().partition("\n\n")
        if "dropdown" in classes:
            return _folded(title, body)
        return "\n\n" + indent(f"**{title}**\n\n{body}", "> ", lambda line: True) + "\n\n"

    def convert_details(self, el: Tag, text: str, parent_tags: Any) -> str:
        title, _, body = text.strip().partition("\n\n")
        return _folded(title, body)


def _tex(math: Tag) -> str:
    """Sphinx puts TeX between \\( and \\), or \\[ and \\]."""
    return math.get_text().strip()[2:-2].strip()


def _folded(title: str, body: str) -> str:
    return f"\n\n<details><summary>{title}</summary>\n\n{body.strip()}\n\n</details>\n\n"
