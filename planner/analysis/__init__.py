"""The distances of many linked positions: those along a game, or those after each legal move."""
