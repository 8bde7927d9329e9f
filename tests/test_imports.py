"""The house: each line imports only from the lines above it, and no modules import in a circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
LINES = [
    "engine.base",
    "engine.data",
    "engine.reading engine.learning",
    "engine.proofs engine.opening engine.editing",
    "engine.explaining",
    "engine.checking engine.picturing",
    "engine.playback engine.teaching engine.circuits engine.sweeps",
    "engine.writing",
    "tui.terminal tui.drawing",
    "tui.widgets",
    "tui.dialogs",
    "tui.screens",
    "tui.app",
    "tui.cli",
]
LEVELS = {part: level for level, line in enumerate(LINES) for part in line.split()}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for package in ("engine", "tui")
    for path in (ROOT / package).rglob("*.py")
}


def imports_of(module):
    """Wherever they stand: at the top, in a function, or only for types."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


def part_of(module):
    return ".".join(module.split(".")[:2])


def test_imports_run_one_way():
    graph = {module: {name for name in imports_of(module) if name in MODULES} for module in MODULES}
    upward = [
        (module, name)
        for module, names in graph.items()
        for name in names
        if part_of(name) != part_of(module) and LEVELS[part_of(name)] >= LEVELS[part_of(module)]
    ]
    assert upward == []
    assert len(list(TopologicalSorter(graph).static_order())) == len(MODULES)


def test_the_engine_imports_no_ui_library():
    engine = [module for module in MODULES if module.startswith("engine")]
    libraries = {name.partition(".")[0] for module in engine for name in imports_of(module)}
    assert "numpy" in libraries
    assert not libraries & {"textual", "rich", "click"}
