"""What a test replaces in a library, as `mock.patch` does, is replaced for the student too."""

import ast
import builtins
import contextlib
import copy
import os
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

from lftlib.grading.run.handles import is_from_notebook
from lftlib.grading.run.mirrors import MirrorClass

# An attribute's value in a tuple, which is empty if there is no such attribute.
Entry = tuple[Any, ...]
Patch = tuple[Any, str, Entry]

# Other built-ins are only shadowed in the notebook, since the line to the judge needs them.
_REPLACED_EVERYWHERE = ("input", "open", "print")
_MONKEYPATCH = "_pytest.monkeypatch"
_ANNOUNCE = "__about_to_change__"


def announcing_changes(statement: ast.stmt) -> ast.stmt:
    """The same code, but it tells `Patches` of each attribute before assigning or deleting it."""
    if not _changed_attributes(statement):
        return statement
    statement = copy.deepcopy(statement)
    for node in _changed_attributes(statement):
        announce = ast.Name(_ANNOUNCE, ast.Load())
        node.value = ast.Call(announce, [node.value, ast.Constant(node.attr)], [])
    return ast.fix_missing_locations(statement)


def _changed_attributes(statement: ast.stmt) -> list[ast.Attribute]:
    attributes = (node for node in ast.walk(statement) if isinstance(node, ast.Attribute))
    return [node for node in attributes if not isinstance(node.ctx, ast.Load)]


class Patches:
    """The judge's record of the attributes that tests may have replaced."""

    def __init__(self) -> None:
        self._originals: dict[tuple[Any, str], Entry] = {}

    def __bool__(self) -> bool:
        return bool(self._originals)

    def start_watching(self) -> None:
        """Notice what tests replace by assignment, `setattr`, `monkeypatch` or `mock`."""
        get_original = mock._patch.get_original

        def original_for_mock(patcher: Any) -> Any:
            self._watch(patcher.getter(), patcher.attribute)
            return get_original(patcher)

        mock._patch.get_original = original_for_mock  # type: ignore[method-assign, assignment]
        changers = {"setattr": setattr, "delattr": delattr, _ANNOUNCE: lambda owner, _: owner}
        vars(builtins).update({name: self._watching(it) for name, it in changers.items()})

    def _watching(self, change: Any) -> Callable[..., Any]:
        def watching(owner: Any, name: str, /, *value: Any) -> Any:
            caller = sys._getframe(1).f_globals  # libraries call `setattr` too
            if getattr(caller, "is_testing", False) or caller.get("__name__") == _MONKEYPATCH:
                self._watch(owner, name)
            return change(owner, name, *value)

        return watching

    def _watch(self, owner: Any, name: str) -> None:
        """Call before the attribute changes."""
        is_class = issubclass(type(owner), type) and type(owner) is not MirrorClass
        is_library = type(owner) is types.ModuleType or (is_class and not is_from_notebook(owner))
        if is_library and not (owner is sys and name in ("stdout", "stderr")):
            self._originals.setdefault((owner, name), _entry(owner, name))

    @contextlib.contextmanager
    def moved_to(self, ask: Callable[..., Any]) -> Iterator[None]:
        """For the block they hold in the student's process, and not under the judge's own code."""
        patches, originals = [], []
        for (owner, name), original in self._originals.items():
            entry = _entry(owner, name)
            if [id(it) for it in entry] != [id(it) for it in original]:
                patches.append((owner, name, entry))
                originals.append((owner, name, original))
        if not patches:
            yield
            return
        _put(originals)
        try:
            ask("patch", patches)
            yield
        finally:
            try:
                ask("patch", [])
            finally:
                _put(patches)


class Patched:
    """The student's end."""

    def __init__(self, notebook: types.ModuleType) -> None:
        self._notebook = notebook
        self._originals: list[Patch] = []
        self._overridden = contextlib.ExitStack()

    def replace(self, patches: list[Patch]) -> None:
        """Undo the last patches, and make these."""
        _put(self._originals)
        here = []
        for owner, name, entry in patches:
            if owner is not builtins or name in _REPLACED_EVERYWHERE:
                here.append((owner, name, entry))
            elif not hasattr(self._notebook, name):
                here.append((self._notebook, name, entry or (None,)))
        self._originals = [(owner, name, _entry(owner, name)) for owner, name, _ in here]
        _put(here)

    def override(self, variables: dict[str, str], modules: dict[str, Any]) -> None:
        """Undo the last overrides of environment variables and of imports, and make these."""
        self._overridden.close()
        table: Any
        for table, values in ((os.environ, variables), (sys.modules, modules)):
            self._overridden.callback(table.update, {it: table[it] for it in values if it in table})
            for name in values:
                self._overridden.callback(table.pop, name, None)
            table.update(values)


def _entry(owner: Any, name: str) -> Entry:
    return (owner.__dict__[name],) if name in owner.__dict__ else ()


def _put(patches: list[Patch]) -> None:
    for owner, name, entry in patches:
        if entry:
            setattr(owner, name, *entry)
        elif name in owner.__dict__:
            delattr(owner, name)
