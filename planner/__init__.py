"""Finds plans and lower bounds until they meet. The algorithm is in loop.py."""
