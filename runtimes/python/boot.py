"""The Python half of the runtime. It is imported before the snapshot, so imports here are free."""

import ast
import atexit
import builtins
import gc
import importlib.machinery
import importlib.util
import marshal
import os
import random
import site
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from types import CodeType, ModuleType

MAIN, CODE = "main.py", ".code"
# What bots often import, and what those modules import later.
READY = """__future__ abc array bisect cmath collections collections.abc contextlib copy dataclasses
    datetime decimal enum fractions functools heapq io itertools json math numbers operator queue re
    statistics string struct time typing encodings.ascii encodings.latin_1 encodings.utf_8_sig""".split()

codes: dict[str, CodeType] = {}
failure: BaseException | None = None
# Set by main.c before `load`.
arguments = ""


def warm_up() -> None:
    for name in READY:
        importlib.import_module(name)
    site.setquit()
    sys.argv, sys.path[:], sys.dont_write_bytecode = [MAIN], ["/"], True
    # As at home, an entry's own `queue.py` comes before the library's.
    builtin, frozen, path = sys.meta_path
    sys.meta_path[:] = [builtin, path, frozen]
    loader = importlib.machinery.SourceFileLoader
    from_source = loader.get_code
    setattr(loader, "get_code", lambda it, name: codes.get(it.path[1:]) or from_source(it, name))  # noqa: B010
    # Contest code starts a thread to get a large stack. There are no threads, so it runs at once.
    setattr(threading.Thread, "start", lambda thread: thread.run())  # noqa: B010
    setattr(threading.Thread, "join", lambda thread, timeout=None: None)  # noqa: B010
    setattr(threading, "stack_size", lambda size=0: 0)  # noqa: B010
    sys.modules["re"].purge()
    gc.collect()
    gc.freeze()


def imports_in(block: ast.AST, is_sure: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    """Each import, and whether it is under no condition and no `try`."""
    for node in ast.iter_child_nodes(block):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield node, is_sure
        elif not isinstance(node, ast.expr):
            is_main = isinstance(node, ast.If) and "__main__" in ast.dump(node.test)
            is_open = is_main or not isinstance(node, ast.If | ast.Try | ast.TryStar | ast.Match)
            yield from imports_in(node, is_sure and is_open)


def names_in(node: ast.Import | ast.ImportFrom, path: str) -> list[list[str]]:
    """The parts of each name that the import may load."""
    if isinstance(node, ast.Import):
        return [alias.name.split(".") for alias in node.names]
    package = path.split("/")[: -node.level] if node.level else []
    module = package + (node.module.split(".") if node.module else [])
    return [[*module, alias.name] for alias in node.names]


def compile_entry() -> str | None:
    """Compiles the files that `main.py` can reach, or says what is wrong with one."""
    warnings.simplefilter("ignore")
    paths = [MAIN]
    for path in paths:
        try:
            with open(path, "rb") as file:
                tree = ast.parse(file.read(), path)
            codes[path] = compile(tree, path, "exec", dont_inherit=True)
        except SyntaxError as error:
            return f"{path}, line {error.lineno or 1}: {type(error).__name__}: {error.msg}"
        except (ValueError, RecursionError, MemoryError) as error:
            return f"{path}: {type(error).__name__}: {error}"
        for node, is_sure in imports_in(tree, True):
            for parts in names_in(node, path):
                stems = ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]
                own = [stem + end for stem in stems for end in (".py", "/__init__.py")]
                paths.extend(file for file in own if file not in paths and os.path.isfile(file))
                top = parts[0]
                if is_sure and top not in sys.modules and not importlib.util.find_spec(top):
                    return f"{path}, line {node.lineno}: {why_missing(top)}"
    with open(CODE, "wb") as output:
        output.write(marshal.dumps(codes))
    return None


def why_missing(name: str) -> str:
    if name in sys.stdlib_module_names:
        return f"`{name}` is not available: a bot has no network, processes, screen or C libraries"
    return (
        f"`{name}` is not available: a bot may import only the standard library and its own files"
    )


def load() -> None:
    sys.argv[1:] = arguments.split("\0")[1:-1]
    random.seed(os.urandom(16))
    with open(CODE, "rb", buffering=0) as file:
        codes.update(marshal.loads(file.read()))
    for path in codes:
        sys.modules.pop(path.removesuffix(".py").removesuffix("/__init__"), None)


def play() -> int | str:
    """The exit status, or what went wrong."""
    global failure
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(__file__="/" + MAIN, __builtins__=builtins)
    status = 0
    try:
        exec(codes[MAIN], vars(main))
    except SystemExit as exit:
        status = exit.code if isinstance(exit.code, int) else int(exit.code is not None)
        if not isinstance(exit.code, int | None):
            print(exit.code, file=sys.stderr)
    except BaseException as error:
        failure = error
    flush()
    return status & 0xFF if failure is None else describe(failure)


def flush() -> None:
    atexit._run_exitfuncs()
    try:
        sys.stdout.flush()
    except (AttributeError, ValueError):
        pass


def describe(error: BaseException) -> str:
    """Its type, its message, and the last line of the entry's own that it passed."""
    place, step = "", error.__traceback__
    while step:
        if not step.tb_frame.f_code.co_filename.startswith("<"):
            place = f"{step.tb_frame.f_code.co_filename}, line {step.tb_lineno}: "
        step = step.tb_next
    words = f"{place}{type(error).__name__}: {error}".removesuffix(": ")
    return words.encode(errors="replace").decode()


def explain() -> None:
    if failure and failure.__traceback__:
        below_ours = failure.__traceback__.tb_next
        traceback.print_exception(type(failure), failure, below_ours, -200, sys.__stderr__)
