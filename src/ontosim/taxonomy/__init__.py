"""The abstract taxonomy, its array index and the resolution of ids."""
