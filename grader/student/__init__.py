"""Loads the student's code, watches what it uses, and explains what it raises."""
