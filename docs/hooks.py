"""The pages of the site that are made from other files: the README, the changelog and the API."""

import inspect
import re
from pathlib import Path

from mkdocs.structure.files import File

import netportrait
import netportrait.plot
import netportrait.sklearn

ROOT = Path(__file__).parent.parent


def on_files(files, config):
    pages = {"index.md": moved("README.md"), "changelog.md": moved("CHANGELOG.md"), "api.md": api()}
    for name, content in pages.items():
        files.append(File.generated(config, name, content=content))


def moved(name):
    """A page from the root, with links that work beside the others."""
    text = (ROOT / name).read_text("utf-8").replace("](docs/", "](")
    return re.sub(r"\[([^]]*)\]\(LICENSE[^)]*\)", r"\1", text.replace("](CHANGELOG", "](changelog"))


def api():
    lines = ["# Python API"]
    for module in (netportrait, netportrait.plot, netportrait.sklearn):
        lines.append(f"## {module.__name__}")
        for member in (getattr(module, name) for name in module.__all__):
            if inspect.isroutine(member) or inspect.isclass(member):
                path = f"{member.__module__}.{member.__name__}"
                lines.append(f"::: {path}\n    options:\n      heading_level: 3")
    return "\n\n".join(lines)
