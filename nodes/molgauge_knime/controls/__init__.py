"""Settings that several nodes share, each with the code that reads it."""
