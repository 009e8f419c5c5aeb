"""Results as people read them: pages, tables and the terminal."""
