"""FreeCell as the International Planning Competitions of 2000 and 2002 state it."""
