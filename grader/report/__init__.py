"""Draws a `Result` for a reader or a program."""
