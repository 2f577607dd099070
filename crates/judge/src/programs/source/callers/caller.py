"""Calls a function of a source file: caller.py FILE FUNCTION SIZE..."""
import os
import sys
import types

# A worker of multiprocessing may run this file again, under another name and without our arguments. It must
# load the source too, but call nothing.
sizes = []
if __name__ == "__main__":
    os.environ["QUEENLAB_SOURCE"], name, *sizes = sys.argv[1:]
path = os.environ["QUEENLAB_SOURCE"]
sys.argv = [path]
# dataclasses and pickle look up the module of a class or a function by its name.
submission = sys.modules["queenlab_submission"] = types.ModuleType("queenlab_submission")
submission.__file__ = path
scope = vars(submission)
# LeetCode imports these unasked.
modules = "string collections heapq bisect copy math random itertools functools operator builtins typing".split()
for module in modules:
    exec(f"from {module} import *", scope)
exec("import re, sys, json, " + ", ".join(modules), scope)
with open(path, "rb") as source:
    exec(compile(source.read(), path, "exec"), scope)

for size in sizes:
    owners = [value for value in scope.values() if isinstance(value, type) and hasattr(value, name)]
    print("\n@CALL@")
    function = getattr(owners[0](), name) if owners else scope[name]
    result = function(int(size))
    if result is not None and not isinstance(result, bool):
        print("\n@RESULT@")
        print(result if isinstance(result, (int, str)) else list(result))
