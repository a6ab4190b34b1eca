"""The solver for a whole game. What its levels need becomes drops, which the solver for named drops then meets.

    falls       what a worker finds in one survey, beyond the level's demands
    needs       those falls as drops, each with what it should cost
    rounds      solves, judges the levels under the answer, and adds what still fails
    remedies    how far a ledge must move to end a conflict

`naming`, `outcome` and `conflicts` put the result into the designer's words.
"""
