"""Gives a DIMACS file to Ganak, and answers as in the model counting competition."""
import sys
from importlib.metadata import version

from pyganak import Counter

if sys.argv[1] == "version":
    print(version("pyganak"))
    sys.exit()

counter = Counter()
for words in map(str.split, open(sys.argv[1])):
    if words[:3] == ["c", "p", "show"]:
        shown = [int(word) for word in words[3:-1]]
    elif words[0] == "p":
        counter.new_vars(int(words[2]))
    elif words[0] != "c":
        counter.add_clause([int(word) for word in words[:-1]])
counter.set_sampling_set(shown)
print("s pmc", counter.count())
