"""What an analyst asks of a table: what goes with an outcome, in which groups, and to what effect."""
