"""What an answer rests on, and what it means."""
