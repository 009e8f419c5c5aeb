"""The link between a student's process and the examiner, the fork in which test cells run.

`host` runs beside the student's code. All else that unpacks or decides runs in the examiner.
"""
