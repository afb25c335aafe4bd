"""Other people's solutions: what they mean, whether they win, and how good they are."""
