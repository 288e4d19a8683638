"""The tour, the lessons and their builder."""
