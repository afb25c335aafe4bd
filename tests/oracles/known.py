"""Optimal lengths from other solvers."""

# Microsoft deals 1 to 100 (Sukegawa and Hoki 2023).
_LENGTHS = """
87 75 73 85 90 79 76 75 92 85 79 85 77 81 79 78 75 76 80 74 79 80 84 84 84
77 91 76 80 81 79 84 69 86 84 88 89 81 91 79 83 87 77 84 82 70 77 86 91 75
74 81 80 79 84 81 82 73 73 75 87 78 84 78 79 85 81 82 78 92 77 85 78 77 74
83 75 70 82 75 76 83 91 82 83 94 82 83 77 83 81 94 79 84 84 78 83 80 84 81
"""
OPTIMA = dict(enumerate(map(int, _LENGTHS.split()), 1))

# Deals 1 to 10, with a run as one move (Paul and Helmert 2016, Table 1). We win deal 1 in 81.
RUN_OPTIMA = dict(enumerate([82, 73, 70, 79, 85, 75, 76, 74, 81, 80], 1))

UNSOLVABLE = [11982, 146692, 186216, 455889, 495505, 512118, 517776, 781948]

# By deal, from a separate program: plain A* with the lattice bound. None is a loss.
OPEN_GAME_OPTIMA = {
    "fan": {1: None, 2: 62, 3: 57, 4: 68, 5: None, 6: 74, 7: None, 8: 67, 9: None, 10: 66},
    "citadel": {1: 61, 2: 58, 3: 53, 4: 64, 5: 53, 6: 58, 7: 67, 8: 64, 9: 62, 10: 66},
    "beleaguered-castle": {1: None, 2: 73, 3: None, 4: 78, 6: 87, 7: 79, 8: 81, 9: 84},
    "streets-and-alleys": {1: None, 2: None, 3: None, 5: None, 6: None, 7: 82, 8: 80},
    "bakers-dozen": {1: 67, 2: 67, 4: 65, 5: 63, 6: 74, 8: 69, 9: 66, 10: 70},
    "forecell": {1: None, 2: 76, 3: 72, 6: 79, 7: 88, 8: 80, 9: None, 10: None},
}

# PySolFC's deals of Klondike, by draw, from a separate program: plain A* with the lattice bound.
# MinimalKlondike agrees on all but deal 7007 with a draw of three, where it calls 118 minimal.
KLONDIKE_OPTIMA = {
    1: {1: 100, 2: 109, 3: 99, 4: 111, 5: 119, 6: 113, 7: 121, 7007: 125},
    3: {1: 89, 2: 99, 3: 96, 4: 94, 5: 95, 6: 99, 7: None, 7007: 113},
}
