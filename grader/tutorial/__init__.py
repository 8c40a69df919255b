"""What a student sees while taking a lesson."""
