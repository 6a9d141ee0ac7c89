"""The Lessons page: a frame, and a file for each lesson."""
