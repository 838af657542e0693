"""Compare networks by their portraits, and describe them by configuration models."""

from importlib import import_module as _import
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netportrait._api import *  # noqa: F403
else:
    # Names load on first use, so that the command line starts without those it does not need.
    def __getattr__(name: str) -> object:
        if name in ("plot", "sklearn", "_core"):
            return _import(f"netportrait.{name}")
        api = _import("netportrait._api")
        globals().update({key: getattr(api, key) for key in api.__all__}, __all__=api.__all__)
        if name not in globals():
            raise AttributeError(f"module 'netportrait' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return [*_import("netportrait._api").__all__, "plot"]
