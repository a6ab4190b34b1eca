"""Facts -> a role or a marker, with the reason. One vocabulary and one policy serve every format.

facts.py       what a reader states about a thing
vocabulary.py  every English word that is guessed from
names.py       a name as words, and the role that they suggest
roles.py       a thing's role, and why
marks.py       starts, goals and teleporters, and which of several guesses are kept
keys.py        the key that a preset saves a part's role under
"""
