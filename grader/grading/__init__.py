"""Turns a file into a `Result`."""
