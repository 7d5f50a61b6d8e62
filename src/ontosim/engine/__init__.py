"""Blocks of pairs, the kernels that fill them, and the tiling of large jobs."""
