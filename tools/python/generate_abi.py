"""Writes the package's _abi.py, which declares the public headers to ctypes.

Usage: generate_abi.py OUTPUT batchcfg.h

It reads only the plain C that those headers use, and stops at a type that it does not know. It runs
on Python 3.6, which may be all that a login node has when the library is built.
"""

import re
import sys
from pathlib import Path
from typing import Dict, Iterator, List, Tuple

PREAMBLE = '''"""All of batchcfg.h, for ctypes. The build writes this file from the headers."""

import ctypes
import enum
from typing import Any, Dict, Tuple
'''
CALLBACK = r"([\w\s*]*)\(\*(\w+)\)\((.*?)\)"
COMMENT = r"(?s)/\*.*?\*/"

# Each C type that is known so far, and the Python expression for it.
types: Dict[str, str] = {
    "void": "None",
    "bool": "ctypes.c_bool",
    "int": "ctypes.c_int",
    "unsigned": "ctypes.c_uint",
    "size_t": "ctypes.c_size_t",
    "int64_t": "ctypes.c_int64",
    "double": "ctypes.c_double",
    "char*": "ctypes.c_char_p",
    "void*": "ctypes.c_char_p",  # a file's bytes
}


def python_type(c_type: str) -> str:
    if c_type in types:
        return types[c_type]
    if not c_type.endswith("*"):
        sys.exit(f"generate_abi.py: the headers use the type '{c_type}', which it does not know")
    return f"ctypes.POINTER({python_type(c_type[:-1])})"


def signature(start: str, arguments: str) -> str:
    """The types of a function's result and arguments."""
    parts = [start] if arguments == "void" else [start, *arguments.split(",")]
    return ", ".join(declared(part)[1] for part in parts)


def declared(declaration: str) -> Tuple[str, str]:
    """The name and the type in a declaration such as `const char *const *words`."""
    callback = re.match(CALLBACK, declaration, re.DOTALL)
    if callback:
        result, name, arguments = callback.groups()
        return name, f"ctypes.CFUNCTYPE({signature(result + name, arguments)})"
    *base, name = (word for word in re.findall(r"\w+", declaration) if word != "const")
    c_type = " ".join(base) + "*" * declaration.count("*")
    if c_type == "void*" and name == "context":
        return name, "ctypes.py_object"
    return name, python_type(c_type)


def enumeration(name: str, body: str) -> Iterator[str]:
    """batchcfg_queue_source becomes QueueSource, whose docstring has the members' comments."""
    types[name] = "ctypes.c_int"
    members = re.findall(r"(?s)BATCHCFG_(\w+) =\s+(\d+),?(?: */\*(.*?)\*/)?", body)
    yield f"\n\nclass {''.join(map(str.title, name.split('_')[1:]))}(enum.IntEnum):"
    meanings = (f"{each}: {' '.join(comment.split())}" for each, _, comment in members if comment)
    yield "    " + repr("\n".join([f"The C library's {name}.", *meanings]))
    yield from (f"    {each} = {value}" for each, value, _ in members)


def structure(name: str, body: str) -> Iterator[str]:
    one_by_one = re.sub(r"(\w+) (\w+), (\w+);", r"\1 \2; \1 \3;", body)
    yield f"\n\nclass {name}(ctypes.Structure):\n    _fields_ = ("
    for field, kind in map(declared, one_by_one.split(";")[:-1]):
        yield f'        ("{field}", {kind}),'
    yield "    )"


def module(commented: str) -> Iterator[str]:
    source = re.sub(COMMENT, "", commented)
    yield PREAMBLE
    for name, body in re.findall(r"(?s)typedef enum (\w+) {(.*?)} \1;", commented):
        yield from enumeration(name, body)
    for name in re.findall(r"typedef struct (\w+) \1;", source):
        types[name + "*"] = "ctypes.c_void_p"
    for found in re.finditer(f"(?s)typedef (struct (\\w+) {{(.*?)}}|{CALLBACK})", source):
        if found[2]:
            yield from structure(found[2], found[3])
            types[found[2]] = found[2]
        else:
            types.update([declared(found[1])])
    yield "\n\n# The result type, and then the argument types."
    yield "PROTOTYPES: Dict[str, Tuple[Any, ...]] = {"
    for start, arguments in re.findall(r"(?sm)^BATCHCFG_API([\w\s*]+)\((.*?)\);", source):
        yield f'    "{declared(start)[0]}": ({signature(start, arguments)},),'
    yield "}\n"


def read(header: Path, seen: List[Path]) -> str:
    """A header's text, after that of the headers which it includes."""
    if header in seen:
        return ""
    seen.append(header)
    text = header.read_text(encoding="utf-8")
    included = re.findall(r'(?m)^#include "(.*)"', text)
    return "".join(read(header.with_name(name), seen) for name in included) + text


if __name__ == "__main__":
    output, header = map(Path, sys.argv[1:])
    output.write_text("\n".join(module(read(header, []))), encoding="utf-8")
