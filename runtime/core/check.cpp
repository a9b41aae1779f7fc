// Checks the actual graph before it runs.
