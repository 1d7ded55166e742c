"""Several ES modules served as one, since a browser fetches only six files at a time.

The modules of a bundle keep their own scopes and run in the order of their imports. They may use only
`import { a, b as c } from "./x.js"` and `export` before a function, class or constant, and no two of them may
export the same name. Their comments are left out, so no string in them may look like one. A module outside the
bundles may use any syntax.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from graphlib import TopologicalSorter

IMPORT = re.compile(r"""^((?:import|export)\b[^;"'`=(]*?["'])(\.\.?/[^"'\n]+)(?=["'])""", re.MULTILINE)
NAMED_IMPORT = re.compile(r'^import \{([^}]+)\} from "(\.[^"]+)";', re.MULTILINE)
EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)
OTHER_FORM = re.compile(r"^(?:import|export|await)\b.*", re.MULTILINE)
COMMENT = re.compile(r"^ *//[^\n]*| */\*\*\s.*?\*/", re.MULTILINE | re.DOTALL)


def resolved(importer: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))


def specifier_for(importer: str, name: str) -> str:
    path = posixpath.relpath(name, posixpath.dirname(importer) or ".")
    return path if path.startswith("../") else f"./{path}"


def with_imports(names: Iterable[str], sources: Mapping[str, str]) -> dict[str, list[str]]:
    """These modules and all that they need before they can run, each with what it imports."""
    found, waiting = dict[str, list[str]](), list(names)
    for name in waiting:
        if name in sources and name not in found:
            found[name] = [resolved(name, specifier) for _, specifier in IMPORT.findall(sources[name])]
            waiting += found[name]
    return found


def bundled(sources: Mapping[str, str], bundles: Mapping[str, list[str]]) -> dict[str, str]:
    """Every module as it is served. A bundle takes in what it lists and imports, unless an earlier one has."""
    homes, served = dict[str, str](), dict[str, str]()
    for bundle, listed in bundles.items():
        order = TopologicalSorter(with_imports([bundle, *listed], sources)).static_order()
        members = [name for name in order if name not in homes]
        homes |= dict.fromkeys(members, bundle)
        served[bundle] = "\n".join(_parts(bundle, members, sources, homes))
    for name in sources.keys() - bundles.keys():
        if name in homes:
            # Whoever asks for it by name must get the bundle's state, and not a second copy.
            served[name] = f'export * from "{specifier_for(name, homes[name])}";\n'
        else:
            served[name] = _redirected(name, sources[name], homes)
    return served


def _redirected(name: str, source: str, homes: Mapping[str, str]) -> str:
    def redirect(found: re.Match[str]) -> str:
        home = homes.get(resolved(name, found[2]))
        return found[1] + specifier_for(name, home) if home else found[0]

    return IMPORT.sub(redirect, source)


def _parts(
    bundle: str, members: list[str], sources: Mapping[str, str], homes: Mapping[str, str]
) -> Iterator[str]:
    """What passes between modules has a `$` before its name, so that `open` cannot hide the window's."""
    foreign = dict[str, str]()
    for name in members:
        for names, specifier in NAMED_IMPORT.findall(sources[name]):
            if (home := homes[resolved(name, specifier)]) != bundle:
                foreign |= {theirs: home for theirs, _ in _bindings(names)}
    for name, home in foreign.items():
        yield f'import {{ {name} as ${name} }} from "{specifier_for(bundle, home)}";'
    for name in members:
        exports = EXPORT.findall(sources[name])
        body = NAMED_IMPORT.sub(_as_constants, EXPORT.sub("", _uncommented(sources[name])))
        if other := OTHER_FORM.search(body):
            raise ValueError(f"{name} is part of {bundle}, where this cannot be used: {other[0]}")
        yield f"// {name}"
        yield f"const [{', '.join(f'${one}' for one in exports)}] = (() => {{"
        yield f"{body}return [{', '.join(exports)}];\n}})();"
        yield f"export {{ {', '.join(f'${one} as {one}' for one in exports)} }};\n"


def _uncommented(source: str) -> str:
    """Comments and types would be a large part of the first load."""
    return COMMENT.sub("", source)


def _bindings(names: str) -> list[tuple[str, str]]:
    return [(theirs, ours or theirs) for theirs, ours in re.findall(r"(\w+)(?:\s+as\s+(\w+))?", names)]


def _as_constants(found: re.Match[str]) -> str:
    return f"const {', '.join(f'{ours} = ${theirs}' for theirs, ours in _bindings(found[1]))};"
