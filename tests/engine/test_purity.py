import ast
from pathlib import Path

import engine

ALLOWED = {
    *("bisect", "collections", "contextlib", "dataclasses", "datetime", "enum", "fractions", "functools"),
    *("difflib", "itertools", "math", "random", "re", "typing", "engine"),
}


def test_the_engine_imports_nothing_that_could_reach_the_world():
    imported = set()
    for path in Path(engine.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
            if isinstance(node, ast.Call):
                assert ast.unparse(node.func) not in ("open", "print", "date.today", "datetime.now"), path
    assert {"engine", "re"} <= imported <= ALLOWED
