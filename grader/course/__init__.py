"""Reads a course from its files."""
