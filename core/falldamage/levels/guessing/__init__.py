"""Facts -> a role, a marker or a gate, with the reason. One vocabulary and one policy serve every format.

facts.py          what a reader states about a thing
vocabulary.py     every English word that is guessed from
names.py          a name as words, and the role that they suggest
roles.py          a thing's role, and why
marks.py          starts, goals and teleporters, and which of several guesses are kept
keys.py           the key that a preset saves a part's role under

devices.py        whether a name is that of a door, a key or a switch
things.py         such a thing with its bodies, its properties, and what it points at
lock_fields.py    what those properties say
openings.py       what opens a door, and from how far away
stated_locks.py   that by references and matching IDs
locks_by_name.py  that by names
doors.py          which bodies are gates, and why any other door counts as open
"""
