"""Templates for numbers, measures and formulae."""
