"""The service: pages for students and staff, and a small JSON API."""
