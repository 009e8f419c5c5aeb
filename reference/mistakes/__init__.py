"""Known mistakes, each a small wrong implementation whose docstring is the student's feedback.

`mistakes/a/f.py` lists those of `reference.a.f`, and the public cases that tell them apart.
The modules at this level hold the mistakes that several exercises share.
"""
