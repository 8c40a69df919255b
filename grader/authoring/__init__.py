"""The instructor's tools for writing a course and proving it sound."""
