"""Word lists and templates as text: `== header` lines, each followed by its entries."""

from pathlib import Path


def read_sections(path: Path) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = []
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            sections.append((line[3:], []))
        elif line and not line.startswith("#"):
            sections[-1][1].append(line)
    return sections
