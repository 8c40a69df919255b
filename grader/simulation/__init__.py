"""Replays traffic on a lesson's class, to show what it lets through."""
