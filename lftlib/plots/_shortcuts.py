"""The same pixels from matplotlib's Agg renderer, sooner.

Most of a simple figure's time goes on its ticks: each is built from nothing, and all are placed
and measured again for every label and every pass of the layout.
"""

import contextlib
import functools
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

Method = Callable[..., Any]

_ONE_AT_A_TIME = threading.RLock()
_TICK_PARTS = ("tick1line", "tick2line", "gridline", "label1", "label2")
_FONT_SETTINGS = [key for key in mpl.rcParams if key.startswith(("font.", "text.", "mathtext."))]
_MAX_LAYOUTS = 5_000


@contextlib.contextmanager
def shortcuts() -> Iterator[None]:
    """For one rendering of a figure, which nothing else may change meanwhile."""
    with _ONE_AT_A_TIME, contextlib.ExitStack() as undo:
        for owner, name, shorten in (
            (Axis, "get_major_ticks", lambda get: _copying_ticks(get, "majorTicks")),
            (Axis, "get_minor_ticks", lambda get: _copying_ticks(get, "minorTicks")),
            (Axis, "_update_ticks", _placing_once),
            (Text, "_get_layout", _measuring_once),
        ):
            if original := vars(owner).get(name):  # the private two may go in a later matplotlib
                undo.callback(setattr, owner, name, original)
                setattr(owner, name, shorten(original))
        yield


def _is_plain(axis: Axis) -> bool:
    """Polar and 3D axes move their ticks as they draw."""
    return type(axis) in (XAxis, YAxis)


def _copying_ticks(get_ticks: Method, kept_in: str) -> Method:
    def get(axis: Axis, numticks: int | None = None) -> Any:
        ticks = getattr(axis, kept_in)
        if _is_plain(axis) and numticks and numticks > len(ticks) + 1:
            model = get_ticks(axis, len(ticks) + 1)[-1]
            ticks += [_copy_of_tick(model) for _ in range(numticks - len(ticks))]
        return get_ticks(axis, numticks)

    return get


def _copy_of_tick(model: Artist) -> Artist:
    tick = _copy_of(model)
    vars(tick).update({name: _copy_of(getattr(model, name)) for name in _TICK_PARTS})
    return tick


def _copy_of(model: Artist) -> Artist:
    artist = object.__new__(type(model))
    vars(artist).update(vars(model))
    if isinstance(artist, Text):  # this copies the font, which setters change in place
        artist.set_fontproperties(artist.get_fontproperties())
    return artist


def _placing_once(place_ticks: Method) -> Method:
    placed: dict[Axis, tuple[Hashable, Any]] = {}

    def place(axis: Any) -> Any:
        if not _is_plain(axis):
            return place_ticks(axis)
        # Axes that share a locator get the ticks that fit one of them.
        fitted = getattr(axis.get_major_locator().axis, "axes", axis.axes)
        view = axis.get_view_interval().tobytes(), fitted.bbox.get_points().tobytes()
        if axis not in placed or placed[axis][0] != view:
            placed[axis] = view, place_ticks(axis)
        return list(placed[axis][1])

    return place


def _measuring_once(get_layout: Method) -> Method:
    settings = repr([mpl.rcParams[key] for key in _FONT_SETTINGS])
    layouts = _layouts_under(settings, len(fontManager.ttflist))
    if len(layouts) > _MAX_LAYOUTS:
        layouts.clear()

    def measure(text: Text, renderer: Any) -> Any:
        if type(text) is not Text or text.get_wrap():
            return get_layout(text, renderer)
        look = _look_of(text)
        if look not in layouts:
            layouts[look] = get_layout(text, renderer)
        return layouts[look]

    return measure


@functools.lru_cache(maxsize=4)
def _layouts_under(font_settings: str, fonts_installed: int) -> dict[Hashable, Any]:
    """Kept from one figure to the next, since most labels come again."""
    return {}


def _look_of(text: Any) -> Hashable:
    return (
        *(text.get_text(), text.get_usetex(), text.get_parse_math()),
        *(hash(text.get_fontproperties()), text.figure.dpi),
        *(text.get_rotation(), text.get_rotation_mode()),
        *(text.get_horizontalalignment(), text.get_verticalalignment()),
        *map(vars(text).get, ("_multialignment", "_linespacing")),
    )
