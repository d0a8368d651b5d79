"""Which names a step's code sets, uses and prints. The code is parsed, and never run."""

import ast


def nodes_of(code: str) -> list[ast.AST]:
    try:
        return list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError):
        return []


def changed_names(code: str) -> set[str]:
    """The names that the code sets or deletes, or whose values it may change in place."""
    names = set()
    for node in nodes_of(code):
        match node:
            case ast.Name(name, ast.Store() | ast.Del()):
                names.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Attribute(ast.Name(name), _, ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))):
                names.add(name)
    return names


def needed_names(code: str) -> set[str]:
    """The names that the code uses and does not set itself."""
    return {node.id for node in nodes_of(code) if isinstance(node, ast.Name)} - changed_names(code)


def printed_variables(code: str) -> set[str]:
    """The variables that hold all that the code prints, once it has run. Empty if unsure."""
    nodes, names = nodes_of(code), set()
    for node in nodes:
        match node:
            case ast.Call(ast.Name("print"), arguments):
                for printed in arguments:
                    while isinstance(printed, ast.Subscript):
                        printed = printed.value
                    if isinstance(printed, ast.Name):
                        names.add(printed.id)
                    elif not isinstance(printed, ast.Constant):
                        return set()
    stores = [n.id for n in nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)]
    may_repeat = any(
        isinstance(n, ast.For | ast.While | ast.comprehension | ast.arg) for n in nodes
    )
    loops = (node.target for node in nodes if isinstance(node, ast.comprehension))
    stores += [n.id for loop in loops for n in ast.walk(loop) if isinstance(n, ast.Name)]
    is_overwritten = may_repeat or any(stores.count(name) > 1 for name in names)
    return set() if is_overwritten else names
