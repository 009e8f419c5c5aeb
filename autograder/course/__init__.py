"""The instructor's side: find, load and release an assignment."""
