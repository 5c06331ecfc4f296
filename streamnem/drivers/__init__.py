"""What runs the core on the tables in one process."""
