"""Checks a learner's own code, on their own machine, and names the likely mistake."""
