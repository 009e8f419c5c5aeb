"""LTI 1.3: launches from a learning management system, and scores that flow back to it."""
