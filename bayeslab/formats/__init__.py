"""Read and write networks."""
