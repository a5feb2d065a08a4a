"""What students get, and their own check of their work.

`writing` makes a handout from an assignment, `stored` reads and writes its practice cases, and `checking` marks a
submission on them with `grade`'s engine. `live` lets that engine see a notebook's functions.
"""
