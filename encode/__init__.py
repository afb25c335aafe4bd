"""A problem and a horizon become a formula, and a model becomes moves."""
