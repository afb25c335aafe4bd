"""The functions that the package exports. They take what users have, and join the layers."""
