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
