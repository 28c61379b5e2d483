"""LaTeX formulas as MathML, which browsers draw with no script and no font to fetch."""

import html
import re
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_NOT_TYPESETTING = ("href", "style", "class", "id", "src")
_SCRIPT_COUNTS = {"msub": 1, "msup": 1, "msubsup": 2}
_SIGNS_TAKEN_FOR_LETTERS = set("⩽⩾⟺⟹±⟂")


def mathml(latex: str, is_display: bool) -> str | None:
    """`None` unless every command in it is known."""
    # The converter knows this layout only by its other name.
    latex = re.sub(r"(\\(?:begin|end))\{(?:aligned|align|gathered)\}", r"\1{align*}", latex)
    try:
        formula = convert_to_element(latex, display="block" if is_display else "inline")
    except Exception:  # Its errors have no common class.
        return None
    for element in formula.iter():
        if re.match(r"\\[A-Za-z]", element.text or ""):
            return None
        # Its own serialiser would let `\text{<b>}` through as markup.
        element.text = html.unescape(element.text or "")
        element.attrib = {
            name: html.unescape(value) for name, value in element.items() if name not in _NOT_TYPESETTING
        }
    for element in list(formula.iter()):
        _set_as_latex_does(element)
    return tostring(formula, encoding="unicode")


def _set_as_latex_does(element: Element) -> None:
    if element.tag == "mi" and element.text in _SIGNS_TAKEN_FOR_LETTERS:
        element.tag = "mo"
    elif (scripts := _SCRIPT_COUNTS.get(element.tag)) and len(element) > scripts + 1:
        # A matrix or a binomial comes apart from its brackets, and its power would read as a factor.
        base = Element("mrow")
        base.extend(element[:-scripts])
        element[:-scripts] = [base]
    elif element.tag == "mrow" and [child.text for child in element] == [","]:
        element[0].tag = "mn"  # The decimal comma of `1{,}5`.
    elif element.tag == "mrow":
        for at, pair in reversed(list(enumerate(pairwise(element), 1))):
            if any(map(_is_function_name, pair)) and all(each.tag != "mo" for each in pair):
                element.insert(at, Element("mspace", width="0.167em"))


def _is_function_name(element: Element) -> bool:
    name = element[0] if element.tag in _SCRIPT_COUNTS and len(element) else element
    return name.tag == "mi" and len(name.text or "") > 1
