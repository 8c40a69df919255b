"""The engine of Limiter Lab. Lessons import `grader.checks` and `grader.demo`."""
