"""Every link, anchor, citation and file that a built page names is in the site."""

from urllib.parse import unquote, urljoin, urlsplit

import pytest

from tools.built import parse


def broken_links(folder):
    pages = {
        file.relative_to(folder).as_posix(): parse(file)
        for file in folder.rglob("*.html")
        if "_static" not in file.relative_to(folder).parts
    }
    ids = {name: {tag["id"] for tag in page.select("[id]")} for name, page in pages.items()}
    for name, page in pages.items():
        for tag in page.select("[href], [src]"):
            link = tag.get("href", tag.get("src"))
            if urlsplit(link).scheme:
                continue
            # Under a sub-path, a link that starts with a slash or climbs out is broken.
            target = urlsplit(urljoin(f"/sub-path/{name}", link))
            path, anchor = unquote(target.path).removeprefix("/sub-path/"), unquote(target.fragment)
            if path.startswith("/") or not (folder / path).is_file():
                yield f"{name}: no file {link}"
            elif anchor and path in ids and anchor not in ids[path]:
                yield f"{name}: no anchor {link}"
        # Sphinx gives no warning when it cannot find a Python name.
        for reference in page.select(".xref:not(a .xref)"):
            yield f"{name}: no target for {reference.text}"


def test_no_link_is_broken(built):
    assert list(broken_links(built)) == []


def test_every_work_in_the_bibliography_is_cited(built):
    works = parse(built / "book/bibliography.html").select(".citation[id]")
    links = {
        link["href"] for page in built.glob("book/*.html") for link in parse(page)("a", href=True)
    }
    assert works
    assert [work.text for work in works if f"bibliography.html#{work['id']}" not in links] == []


@pytest.mark.parametrize(
    "markup",
    [
        '<a href="gone.html">',
        '<a href="b.html#gone">',
        '<a href="#there">',
        '<a href="/b.html">',
        '<a href="../b.html">',
        '<img src="gone.svg">',
        '<code class="xref">lnnlib.gone</code>',
    ],
)
def test_a_broken_link_is_found(markup, tmp_path):
    (tmp_path / "a.html").write_text(f'<a href="b.html#there">Whole</a>{markup}')
    (tmp_path / "b.html").write_text('<p id="there">')
    assert len(list(broken_links(tmp_path))) == 1
