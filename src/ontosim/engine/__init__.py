"""Running formulas over pairs of concepts and of sets. It knows numbers, never ids."""
