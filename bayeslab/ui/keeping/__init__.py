"""Where each browser's projects are kept: in memory while in use, and on disk."""
