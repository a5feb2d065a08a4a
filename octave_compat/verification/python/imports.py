"""Find the user's own modules, as Python would from the importing file's folder or one above it."""

import ast
import posixpath
from collections.abc import Callable, Iterator, Sequence

LEVELS_UP = 2


def module_files(stem: str) -> tuple[str, str]:
    return f"{stem}.py", f"{stem}/__init__.py"


def stems(importer: str, module: str, level: int) -> Iterator[str]:
    """Where a module may be, as paths without a suffix. The first outranks installed packages."""
    home, path = posixpath.dirname(importer), module.replace(".", "/")
    for up in [level - 1] if level else range(LEVELS_UP + 1):
        yield posixpath.normpath(posixpath.join(home, *[".."] * up, path))
    if "/" in path and not level:  # `from ex2.sigmoid import ...`, in a folder that has since been renamed
        yield posixpath.normpath(posixpath.join(home, path.split("/", 1)[1]))


def imported_files(
    importer: str, tree: ast.Module, exists: Callable[[str], bool], others: Sequence[str]
) -> Iterator[str]:
    """Every file of the user's that the imports in `tree` may mean. `others` are searched by name alone."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            wanted = [(alias.name, 0) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = node.module or ""
            wanted = [
                (name.strip("."), node.level) for name in (base, *(f"{base}.{a.name}" for a in node.names))
            ]
        else:
            continue
        for module, level in wanted:
            files = [file for stem in stems(importer, module, level) for file in module_files(stem)]
            found = next(filter(exists, map(posixpath.normpath, files)), None) or elsewhere(module, others)
            if found:
                yield found


def elsewhere(module: str, files: Sequence[str]) -> str | None:
    """A module in another of the user's folders, which a script would reach by changing `sys.path`."""
    return next((file for file in files if file.endswith(f"/{module.replace('.', '/')}.py")), None)
