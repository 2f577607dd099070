"""Calls a function of a source file: caller.py FILE FUNCTION SIZE..."""
import sys

path, name, *sizes = sys.argv[1:]
sys.argv = [path]
scope = {"__name__": "submission", "__file__": path}
# LeetCode imports these unasked.
modules = "string collections heapq bisect copy math random itertools functools operator builtins typing".split()
for module in modules:
    exec(f"from {module} import *", scope)
exec("import re, sys, json, " + ", ".join(modules), scope)
with open(path, "rb") as source:
    exec(compile(source.read(), path, "exec"), scope)
owners = [value for value in scope.values() if isinstance(value, type) and hasattr(value, name)]

for size in sizes:
    print("\n@CALL@")
    function = getattr(owners[0](), name) if owners else scope[name]
    result = function(int(size))
    if result is not None and not isinstance(result, bool):
        print("\n@RESULT@")
        print(result if isinstance(result, (int, str)) else list(result))
