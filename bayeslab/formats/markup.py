"""What the XML formats share. A DOCTYPE is allowed, but entities are not, and nothing is fetched."""

import re
from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

import defusedxml.ElementTree
from defusedxml import DefusedXmlException

from bayeslab.errors import BayesLabError


def has_tag(text: str, tag: str) -> bool:
    return text.lstrip().startswith("<") and bool(re.search(rf"(?i)<(\w+:)?{tag}\b", text))


def parse(text: str) -> Element:
    """The root, with every tag in lower case and without its namespace."""
    # The text is decoded already, and a declaration that follows white space would be refused.
    undeclared = re.sub(r"\A(\s*)<\?xml[^>\n]*>", r"\1", text)
    try:
        root = defusedxml.ElementTree.fromstring(undeclared)
    except ParseError as error:
        cause = str(error).partition(":")[0]
        raise BayesLabError(
            f"Line {error.position[0]}: the XML is damaged ({cause}). Correct it there or just before."
        ) from None
    except DefusedXmlException:
        raise BayesLabError(
            "The XML defines entities, which are not read. Write their text out."
        ) from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    return root


def texts(element: Element, *tags: str) -> list[str]:
    return [(child.text or "").strip() for child in element if child.tag in tags]


def words(element: Element, tag: str) -> list[str]:
    return " ".join(texts(element, tag)).split()


def add_texts(element: Element, tag: str, *values: str) -> None:
    for value in values:
        SubElement(element, tag).text = value


def to_text(root: Element) -> str:
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'
