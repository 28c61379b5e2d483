"""Keeps track of matplotlib's figures, whether they are shown, saved, cleared or closed."""

from __future__ import annotations

import sys

from .charts import AUTOMATIC, BIN, BOXES, DECORATION, read_figure
from .picture_file import PictureFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType
    from typing import Any

MOST_FIGURES = 40
MOST_CHARACTERS = 4_000_000
LIBRARIES = ("pandas", "seaborn")
LABELS = {"set_title": "title", "set_xlabel": "xlabel", "set_ylabel": "ylabel", "legend": "legend"}


class Figures:
    """The recorder. In a case that asks for no plot it keeps nothing."""

    def __init__(self, module: Any, reporter: Any) -> None:
        self.file = PictureFile(reporter, "plot", self.describe)
        self.figure_type = module.Figure
        self.pyplot: Any = None
        self.forget()
        wrap(module.Figure, "__init__", after=self.track)
        wrap(module.Figure, "savefig", before=self.see)
        wrap(module.Figure, "clear", before=self.keep_if_seen)
        wrap(
            module.Axes,
            "clear",
            before=lambda axes: self.keep_if_seen(vars(axes).get("_children") and axes.figure),
        )
        module.Figure.show = lambda figure, warn=True: self.see(figure)
        module.Figure.ginput = lambda *given, **named: []
        module.Figure.waitforbuttonpress = lambda *given, **named: None
        for method, key in LABELS.items():
            wrap(module.Axes, method, after=marking_automatic(key))
        wrap(module.Figure, "legend", after=marking_automatic("legend"))
        for method in ("add_line", "add_collection", "add_patch", "add_artist"):
            wrap(module.Axes, method, after=mark_origin)
        wrap(module.Axes, "bxp", after=keep_statistics)

    def forget(self) -> None:
        self.figures: list[Any] = []
        self.seen: set[Any] = set()
        """Those that were shown or saved as they are."""
        self.cleared: list[list[dict[str, Any]]] = []
        """The charts of figures that were seen, and then used again."""
        self.is_partial = False

    def take_over(self, pyplot: Any) -> None:
        """No window opens, whichever backend the program names."""
        self.pyplot, switch, matplotlib = pyplot, pyplot.switch_backend, sys.modules["matplotlib"]
        pyplot.switch_backend = lambda newbackend: switch("agg")
        pyplot.pause = lambda interval: self.show(block=False)
        pyplot.show = lambda *given, block=None, **named: self.show(block)
        matplotlib.rcParams["backend"] = "agg"

    def show(self, block: bool | None) -> None:
        """As when its window is closed, or as in a notebook, the next plot starts a new figure."""
        if self.figures:
            managers = sys.modules["matplotlib._pylab_helpers"].Gcf.get_all_fig_managers()
            self.seen.update(manager.canvas.figure for manager in managers)
            if block or (block is None and not self.pyplot.isinteractive()):
                self.pyplot.close("all")

    def track(self, figure: Any, *made: Any) -> None:
        if not self.file.is_wanted():
            return
        self.file.begin()
        self.figures.append(figure)
        if len(self.figures) > MOST_FIGURES:
            self.seen.discard(self.figures.pop(0))
            self.is_partial = True

    def see(self, figure: Any) -> None:
        if figure in self.figures:
            self.seen.add(figure)

    def keep_if_seen(self, figure: Any) -> None:
        if figure and figure in self.seen:
            self.seen.remove(figure)
            self.cleared.append(read_figure(figure))
            self.is_partial |= len(self.cleared) > MOST_FIGURES
            del self.cleared[:-MOST_FIGURES]

    def restart(self) -> None:
        """What the program plotted as it was loaded is not the call's."""
        if self.pyplot and self.file.is_wanted():
            self.pyplot.close("all")
        self.forget()

    def notice(self, value: Any) -> None:
        """A call may name a figure or its axes that the program made earlier."""
        figure = value if isinstance(value, self.figure_type) else None
        if type(value).__module__.partition(".")[0] in ("matplotlib", "seaborn"):
            figure = figure or getattr(value, "figure", None)
        if figure and figure not in self.figures:
            self.track(figure)

    def describe(self) -> dict[str, object]:
        figures, room = [], MOST_CHARACTERS
        for charts in filter(None, [*self.cleared, *map(read_figure, self.figures)]):
            if (size := len(repr(charts))) <= room:
                figures.append(charts)
                room -= size
            else:
                self.is_partial = True
        return {"figures": figures, "partial": self.is_partial}


def wrap(owner: Any, name: str, before: Any = None, after: Any = None) -> None:
    """`before` gets the object. `after` gets it, the result, and the arguments."""
    real = getattr(owner, name)

    def method(self: Any, *given: Any, **named: Any) -> Any:
        if before:
            before(self)
        result = real(self, *given, **named)
        if after:
            after(self, result, given, named)
        return result

    # pyplot and pandas read the signatures and the docstrings.
    setattr(owner, name, sys.modules["functools"].wraps(real)(method))


def callers() -> list[tuple[str, FrameType]]:
    """Each with its module's name, the innermost first."""
    found = []
    frame: FrameType | None = sys._getframe(1)
    while frame:
        found.append((str(frame.f_globals.get("__name__")), frame))
        frame = frame.f_back
    return found


def marking_automatic(key: str) -> Callable[..., None]:
    """pandas and seaborn add labels that the program never asked for."""

    def mark(axes: Any, label: Any, *arguments: Any) -> None:
        frames = [frame for module, frame in callers() if module.partition(".")[0] in LIBRARIES]
        is_asked = not frames or frames[-1].f_code.co_name.startswith("set")
        # pandas fills `legend=True` in by itself.
        is_asked = is_asked or (key != "legend" and frames[-1].f_locals.get("kwargs", {}).get(key))
        setattr(label, AUTOMATIC, not is_asked)

    return mark


def mark_origin(axes: Any, artist: Any, *arguments: Any) -> None:
    """The parts of a box are told by its statistics, and seaborn finds its error bands by chance."""
    stack = callers()
    places = {(module.partition(".")[0], frame.f_code.co_name) for module, frame in stack}
    modules = {module for module, _ in stack}
    is_band = ("matplotlib", "fill_between") in places and modules & {
        "seaborn.relational",
        "seaborn.regression",
    }
    if is_band or places & {("matplotlib", "bxp"), ("seaborn", "plot_errorbars")}:
        setattr(artist, DECORATION, True)
    if ("matplotlib", "hist") in places or "seaborn.distributions" in modules:
        setattr(artist, BIN, True)


def keep_statistics(axes: Any, result: Any, given: Any, named: Any) -> None:
    vars(axes).setdefault(BOXES, []).extend(given[0] if given else named["bxpstats"])
