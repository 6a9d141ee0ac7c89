"""Homework, under Lessons: setting a worksheet, and answering one."""
