"""The student's folder: their files, quiz answers and progress."""
