"""The FreeCell formula of certificate format 1. Its clauses must never change."""
