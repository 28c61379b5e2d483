"""LaTeX formulas as MathML, which browsers draw with no script and no font to fetch."""

import html
import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

_NOT_TYPESETTING = ("href", "style", "class", "id", "src")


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
    return tostring(formula, encoding="unicode")
