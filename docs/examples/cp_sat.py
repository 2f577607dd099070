"""Gives a DIMACS file to CP-SAT, and answers as a competition solver would."""
import sys

import ortools
from ortools.sat.python import cp_model

if sys.argv[1] == "version":
    print(ortools.__version__)
    sys.exit()
task, path = sys.argv[1:]

model = cp_model.CpModel()
for words in map(str.split, open(path)):
    if words[0] == "p":
        variables = {number: model.new_bool_var("") for number in range(1, int(words[2]) + 1)}
    elif words[0] != "c":
        literals = map(int, words[:-1])
        model.add_bool_or([variables[each] if each > 0 else ~variables[-each] for each in literals])


class Tally(cp_model.CpSolverSolutionCallback):
    solutions = 0

    def on_solution_callback(self):
        self.solutions += 1


solver, tally = cp_model.CpSolver(), Tally()
solver.parameters.num_workers = 1
solver.parameters.enumerate_all_solutions = task == "count"
status = solver.solve(model, tally)

print("c seconds:", solver.wall_time)
print("c decisions:", solver.num_branches)
print("c conflicts:", solver.num_conflicts)
if status not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
    print("s UNKNOWN")
elif task == "count":
    print("s mc", tally.solutions)
elif status == cp_model.INFEASIBLE:
    print("s UNSATISFIABLE")
else:
    print("s SATISFIABLE")
    print("v", *(number for number in variables if solver.value(variables[number])), 0)
