"""Annotations, words and counts, and their readers."""
