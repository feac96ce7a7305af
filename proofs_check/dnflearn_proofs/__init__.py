"""Machine checks of the papers, and tools for testing other implementations."""
