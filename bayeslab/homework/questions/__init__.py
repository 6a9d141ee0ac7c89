"""The kinds of question. Each is what a teacher sets, and poses an exercise for any student."""
