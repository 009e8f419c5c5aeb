"""Wrong solutions. `mistakes/a/f.py` holds those of `reference.a.f`, one function for each."""
