"""Finds what an HTML page says about itself: in its head, in Confluence's header, and in Notion's properties."""

import re

import yaml
from lxml import etree

Element = etree._Element
# The names of the meta tags that give each key of the front matter, the preferred first.
_META = {
    "lang": "content-language dc.language dcterms.language",
    "date": "article:published_time date dcterms.date dc.date dcterms.created dcterms.issued datepublished",
    "updated": "article:modified_time og:updated_time last-modified dcterms.modified datemodified revised",
    "author": "author dc.creator dcterms.creator",
    "url": "og:url",
}
_BYLINE = re.compile(
    r"Created by (?P<author>.+?)"
    r"(?:(?:,| and) last (?:modified|updated)(?: by .+?)? on (?P<updated>.+)| on (?P<date>.+))"
)
_LONGEST_BYLINE = 300
# Whether the first <h1> is in the body of an exported page, whose title is "Space : Page".
_IN_CONFLUENCE = (
    "boolean((//h1)[1]/ancestor::div[@id='main-content']"
    "[contains(@class, 'wiki-content') or contains(/html/head/title, ' : ')])"
)


def take_front_matter(root: Element) -> str:
    """Returns YAML, or "" if the page says nothing. Hides the byline that it has read."""
    tags = {
        (tag.get("name") or tag.get("property") or tag.get("http-equiv") or tag.get("itemprop", "")).lower(): content
        for tag in root.iter("meta")
        if (content := tag.get("content", "").strip())
    }
    links = (link.get("href") for link in root.iter("link") if link.get("rel", "").lower() == "canonical")
    stated = {"lang": root.get("lang") or root.get("xml:lang"), "url": next(links, None), **_take_byline(root)}
    found = {
        key: stated.get(key) or next(filter(None, map(tags.get, names.split())), "") for key, names in _META.items()
    }
    _, *parents = root.findall(".//div[@id='breadcrumb-section']/ol[@id='breadcrumbs']/li") or [root]
    found["breadcrumbs"] = " > ".join("".join(map(str, parent.itertext())) for parent in parents)
    fields = {key: " ".join(value.split()) for key, value in found.items() if value.strip()}
    return f"---\n{yaml.safe_dump(fields, allow_unicode=True, sort_keys=False, width=1 << 30)}---" if fields else ""


def _take_byline(root: Element) -> dict[str, str | None]:
    for element in (found for found in root.iter("div") if "page-metadata" in found.get("class", "").split()):
        words = " ".join("".join(map(str, element.itertext())).split()).replace(" ,", ",")
        if len(words) <= _LONGEST_BYLINE and (byline := _BYLINE.fullmatch(words)):
            element.set("hidden", "")
            return dict(byline.groupdict())
    return {}


def mark_title(root: Element, title: Element) -> None:
    """Makes an element the page's only top heading."""
    for heading in list(root.iter("h1", "h2", "h3", "h4", "h5")):
        heading.tag = f"h{int(str(heading.tag)[1]) + 1}"
    title.tag = "h1"


def keep_title(root: Element) -> None:
    """Confluence and Notion write a page's title and its body's top headings alike as <h1>."""
    headings = list(root.iter("h1"))
    own = [found for found in headings if found.get("id") == "title-heading" or found.get("class") == "page-title"]
    if len(own) == 1 and len(headings) > 1:
        mark_title(root, own[0])
    elif headings and not own and (root.findtext("head/title") or "").strip() and root.xpath(_IN_CONFLUENCE):
        mark_title(root, etree.Element("h1"))  # with no <h1> left, <title> is the title


def write_properties(root: Element) -> None:
    """Puts Notion's table of properties under the title, as the `Key: value` lines of its Markdown export."""
    table = root.find(".//header/table[@class='properties']")
    if table is None or (header := table.getparent()) is None:
        return
    for element in header.iter("span", "div"):
        classes = element.get("class", "").split()
        if "icon" in classes or "page-header-icon" in classes:
            element.set("hidden", "")
    lines = etree.Element("p")
    for key, value in (row for row in list(table.iter("tr")) if len(row) == 2):
        if not len(value) and not (value.text or "").strip():
            continue
        for choice in list(value)[:-1]:
            choice.tail = choice.tail or (", " if choice.tag in ("span", "a") and choice.get("class") else "")
        for time in value.iter("time"):
            time.text = (time.text or "").removeprefix("@")
        for block in value.iter("div", "p"):  # such as the dot before a status
            block.tag = "span"
        key.tag, key.tail, value.tag, value.tail = "span", ": ", "span", ""
        lines.extend((key, value, etree.Element("br")))
    header.replace(table, lines)
    if (title := header.find("h1")) is not None:
        title.addnext(lines)
