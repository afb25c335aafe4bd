"""Shortest solutions of FreeCell and its relatives, with proofs that can be checked.

The names in __init__.pyi are the whole public interface. Every submodule is private.
"""

import sys

import lazy_loader

if sys.platform == "win32":
    raise ImportError("fewmoves does not run on Windows itself: install it under WSL")

# A name's module loads when the name is first used. So commands start quickly, and checking a
# certificate loads no solver.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
