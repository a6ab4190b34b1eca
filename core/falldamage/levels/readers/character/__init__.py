"""What the player's scene and scripts say about how it moves. Scripts are read as text, and are never run.

saved        the Inspector's values, which is all that is gathered while a level is read
statements   GDScript or C# -> statements and declarations
formulas     a declaration's formula -> a number
scripts      the player's scripts and those that they extend -> settings, and the statements that use each
vocabulary   what a setting's name says it is; one for both languages
offer        a number for one field of the preset, with where it was found and any doubt
falling      gravity and the way down; `jumping` and `running` have the rest
offers       calls these in order
"""
