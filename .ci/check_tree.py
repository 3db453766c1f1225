"""Checks that the headers keep to their layers, and that the docs quote compiled code and link to real files."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SEARCHING = {"core", "numeric", "noise", "model", "search"}
METHODS = {"monitor", "curves", "analysis", "fuzzy", "scenario"}
MAY_INCLUDE = {
    "core": set(),
    "numeric": {"core"},
    "noise": {"core", "numeric"},
    "model": {"core", "numeric", "noise"},
    "search": {"core", "numeric", "noise"},
    **dict.fromkeys(METHODS, SEARCHING),
    "events": {"core", "numeric"},
    **dict.fromkeys(["io", "compiled", "tseg"], SEARCHING | METHODS | {"events"}),
}
# What tseg::compiled holds is declared where it is needed.
LINKS_COMPILED = {"linkage.hpp", "kernels.hpp"}


def layering_faults() -> Iterator[str]:
    headers = ROOT / "include" / "tseg"
    for header in headers.rglob("*.hpp"):
        layer = header.relative_to(headers).parts[0].removesuffix(".hpp")
        allowed = MAY_INCLUDE[layer] | {layer} | ({"compiled"} if header.name in LINKS_COMPILED else set())
        for included in re.findall(r"#include <tseg/(\w+)", header.read_text()):
            if included not in allowed:
                yield f"{header.relative_to(ROOT)} may not include from {included}"


def squeezed(code: str) -> str:
    return "".join(code.split())


def documentation_faults() -> Iterator[str]:
    sources = [path for folder in ("examples", "tests") for path in (ROOT / folder).rglob("*.[ch]pp")]
    compiled = [squeezed(path.read_text()) for path in sources]
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        text = page.read_text()
        for snippet in re.findall(r"```cpp\n(.*?)```", text, re.DOTALL):
            if not any(squeezed(snippet) in code for code in compiled):
                yield f"{page.name}: no example or test holds the snippet that begins {snippet[:60]!r}"
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", text, flags=re.DOTALL)
        for target in re.findall(r"\]\(([^)#:]+)[)#]", prose):
            if not (page.parent / target).exists():
                yield f"{page.name}: the link to {target} is broken"


if __name__ == "__main__":
    faults = [*layering_faults(), *documentation_faults()]
    print("\n".join(faults) or "Layers, snippets and links are in order.")
    sys.exit(1 if faults else 0)
