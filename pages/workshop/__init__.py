"""The learner's workshop page, and what the facilitator sees of their work."""
