"""Runs student code in other processes: `grade` talks to a keeper, which forks and supervises a runner."""
