"""The hooks, and the registry of all that built-ins and plugins offer through them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from typing import Any, TypeVar

import pluggy

from ontosim.engine.strategies import Combiner, ICProvider, Measure, Strategy
from ontosim.errors import PluginError, unknown_name
from ontosim.taxonomy.base import Taxonomy

S = TypeVar("S", bound=Strategy)

hookspec = pluggy.HookspecMarker("ontosim")


class Hooks:
    """What a plugin may implement. Each hook only returns a list."""

    @hookspec
    def ontosim_backends(self) -> Any:
        """Subclasses of ``Taxonomy``."""

    @hookspec
    def ontosim_ic_providers(self) -> Any:
        """Functions declared with ``ic_provider``."""

    @hookspec
    def ontosim_measures(self) -> Any:
        """Functions declared with ``measure``."""

    @hookspec
    def ontosim_combiners(self) -> Any:
        """Functions declared with ``combiner``."""

    @hookspec
    def ontosim_commands(self) -> Any:
        """Functions, or named ``typer.Typer`` groups, to add to the ``ontosim`` command."""


def _backend(item: Any) -> tuple[str, Any]:
    if not issubclass(item, Taxonomy):
        raise TypeError(f"{item!r} is no subclass of Taxonomy")
    return item.format, item


def _command(item: Any) -> tuple[str, Any]:
    name = item.info.name if hasattr(item, "info") else item.__name__.strip("_").replace("_", "-")
    return name.lower(), item


def _strategy(kind: type[Strategy]) -> Callable[[Any], tuple[str, Any]]:
    return lambda item: (kind.of(item).name, kind.of(item))


_KINDS = {
    "backend": ("ontosim_backends", _backend),
    "command": ("ontosim_commands", _command),
    ICProvider.kind: ("ontosim_ic_providers", _strategy(ICProvider)),
    Measure.kind: ("ontosim_measures", _strategy(Measure)),
    Combiner.kind: ("ontosim_combiners", _strategy(Combiner)),
}


def _skip(plugin: str, error: BaseException) -> None:
    message = f"The ontosim plugin {plugin} was skipped: {type(error).__name__}: {error}"
    warnings.warn(message, stacklevel=2)


@cache
def _manager() -> pluggy.PluginManager:
    manager = pluggy.PluginManager("ontosim")
    manager.add_hookspecs(Hooks)
    for folder in ("backends", "ic", "measures", "combiners"):
        manager.register(import_module(f"ontosim.{folder}"))
    allowed = os.environ.get("ONTOSIM_PLUGINS")
    for point in sorted(entry_points(group="ontosim"), key=lambda point: point.value):
        package = point.dist.name if point.dist else point.name
        if allowed is None or {package, point.name} & set(allowed.replace(",", " ").split()):
            name = f"{package} ({point.value})"
            try:
                manager.register(point.load(), name)
            except (Exception, SystemExit) as error:
                _skip(name, error)
    return manager


def register(plugin: object, name: str | None = None) -> None:
    """Add a module or an object with hooks, without installing it."""
    if not _manager().is_registered(plugin):
        _manager().register(plugin, name)
        _registry.cache_clear()


def unregister(plugin: object) -> None:
    _manager().unregister(plugin)
    _registry.cache_clear()


@cache
def _registry(kind: str) -> dict[str, tuple[Any, str]]:
    """Each name's item and plugin. Hooks are called one by one, to know who offered what."""
    hook, describe = _KINDS[kind]
    found: dict[str, tuple[Any, str]] = {}
    for implementation in getattr(_manager().hook, hook).get_hookimpls():
        plugin = implementation.plugin_name
        try:
            offered = [describe(item) for item in implementation.function() or ()]
        except Exception as error:
            _skip(plugin, error)
            continue
        for name, item in offered:
            if name in found:
                raise PluginError(
                    f"Both {found[name][1]} and {plugin} define the {kind} {name!r}. "
                    "Uninstall one, or list the plugins to load in ONTOSIM_PLUGINS."
                )
            found[name] = item, plugin
    return found


def available(kind: str) -> dict[str, Any]:
    """All of one kind by name: measure, IC provider, combiner, backend or command."""
    return {name: item for name, (item, _) in _registry(kind).items()}


def origin(kind: str, name: str) -> str:
    """The plugin that offers something."""
    return _registry(kind)[name][1]


def lookup(kind: str, name: str) -> Any:
    found = _registry(kind)
    for spelling in (name, str(name).strip().lower().replace("-", "_")):
        if spelling in found:
            return found[spelling][0]
    raise unknown_name(kind, name, found)


def strategy(kind: type[S], given: object) -> S:
    """The strategy that a name or a function stands for."""
    return kind.of(lookup(kind.kind, given) if isinstance(given, str) else given)
