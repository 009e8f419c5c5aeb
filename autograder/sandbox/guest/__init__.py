"""The side of the sandbox that shares a process with student code, and is never trusted."""
