"""The `sat` engine, and the machinery that it shares with `cpsat`.

engine.py is what the planner's loop sees. It runs coordinator.py on a thread, which splits each
horizon into cubes (cubes.py) and sends them (messages.py) to worker processes (workers.py). Each
worker holds one solver: solver.py, or ../cpsat.py.

With a user's own clauses or solver, command.py takes the place of all those. start.py chooses.
"""
