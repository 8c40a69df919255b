"""Handing work in, and grading a whole class."""
