"""Tables: read them, profile and bin their columns, encode them, and count."""
