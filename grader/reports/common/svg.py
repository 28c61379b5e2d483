"""A sketch as SVG. Its texts are the only part that a program wrote, and they stay text."""

from grader.base import Catalogue
from grader.model import Caption, Outline, Sketch

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})


def svg_of(sketch: Sketch, catalogue: Catalogue) -> str:
    words = " ".join(sentence.render(catalogue) for sentence in sketch.words).translate(_ESCAPES)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="sketch" role="img" aria-label="{words}" '
        f'width="{sketch.width}" height="{sketch.height}" viewBox="0 0 {sketch.width} {sketch.height}" '
        'stroke-linecap="round" stroke-linejoin="round" font-family="sans-serif">'
        f'<rect width="100%" height="100%" fill="{sketch.background}"/>'
        f"{''.join(map(_path, sketch.outlines))}{''.join(map(_text, sketch.captions))}</svg>"
    )


def _path(outline: Outline) -> str:
    line = f' stroke="{outline.line}" stroke-width="{outline.width:g}"' if outline.line else ""
    fill = f'fill="{outline.fill}" fill-rule="evenodd"' if outline.fill else 'fill="none"'
    faint = ' opacity=".4"' if outline.is_faint else ""
    return f'<path d="{outline.path}" {fill}{line}{faint}/>'


def _text(caption: Caption) -> str:
    turn = " rotate(-90)" if caption.is_upright else ""
    return (
        f'<text transform="translate({caption.x:.1f} {caption.y:.1f}){turn}" font-size="{caption.size:.1f}" '
        f'text-anchor="{caption.anchor}" fill="{caption.colour}">{caption.text.translate(_ESCAPES)}</text>'
    )
