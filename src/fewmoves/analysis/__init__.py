"""Many linked positions: what each move of a game cost, the best next move, a plan's opening."""
