"""The data files beside this module: `== header` lines, each followed by its entries."""

from importlib.resources import files


def read_sections(name: str) -> list[tuple[str, list[str]]]:
    sections: list[tuple[str, list[str]]] = []
    for line in (files("robot.training.grammar") / name).read_text(encoding="utf-8").splitlines():
        if line.startswith("== "):
            sections.append((line[3:], []))
        elif line and not line.startswith("#"):
            sections[-1][1].append(line)
    return sections
