"""The same pixels from matplotlib in about half the time.

Most of a simple figure's time goes on its ticks: each is built from nothing, and all are placed
and measured again for every label and every pass of the layout.
"""

import contextlib
import copy
import threading
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.text import Text

_ONE_AT_A_TIME = threading.RLock()
_TICK_PARTS = ("tick1line", "tick2line", "gridline", "label1", "label2")


@contextlib.contextmanager
def shortcuts() -> Iterator[None]:
    """For one rendering of a figure, which nothing else may change meanwhile."""
    with _ONE_AT_A_TIME, contextlib.ExitStack() as undo:
        for owner, name, shorten, argument in (
            (Axis, "get_major_ticks", _copying_ticks, "majorTicks"),
            (Axis, "get_minor_ticks", _copying_ticks, "minorTicks"),
            (Axis, "_update_ticks", _remembering, _axis_state),
            (Text, "_get_layout", _remembering, _text_state),
        ):
            if original := vars(owner).get(name):  # the private two may go in a later matplotlib
                undo.callback(setattr, owner, name, original)
                setattr(owner, name, shorten(original, argument))  # type: ignore[arg-type]
        yield


def _copying_ticks(get_ticks: Callable[..., Any], kept_in: str) -> Callable[..., Any]:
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
    if isinstance(artist, Text):  # the one thing that their setters change in place
        artist.set_fontproperties(artist.get_fontproperties())
    return artist


def _remembering(
    method: Callable[..., Any], state_of: Callable[[Any], Hashable]
) -> Callable[..., Any]:
    """Repeats an artist's last result while its state is the same. No state, no repeat."""
    last: dict[Artist, tuple[Hashable, Any]] = {}

    def remembered(artist: Artist, *arguments: Any) -> Any:
        state = state_of(artist)
        if state is None:
            return method(artist, *arguments)
        if artist not in last or last[artist][0] != state:
            last[artist] = state, method(artist, *arguments)
        return copy.copy(last[artist][1])

    return remembered


def _axis_state(axis: Any) -> Hashable:
    if not _is_plain(axis):
        return None
    # Axes that share a locator get the ticks that fit one of them.
    measured = getattr(axis.get_major_locator().axis, "axes", axis.axes)
    return axis.get_view_interval().tobytes(), measured.bbox.get_points().tobytes()


def _text_state(text: Any) -> Hashable:
    if type(text) is not Text or text.get_wrap():
        return None
    alignment = text.get_horizontalalignment(), text.get_verticalalignment()
    return text.get_text(), text.get_fontsize(), text.get_rotation(), alignment, text.figure.dpi


def _is_plain(axis: Axis) -> bool:
    """Polar and 3D axes move their ticks as they draw."""
    return type(axis) in (XAxis, YAxis)
