"""The numbers in a network's tables, from counted rows."""
