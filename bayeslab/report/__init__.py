"""A project as one page to hand on."""
