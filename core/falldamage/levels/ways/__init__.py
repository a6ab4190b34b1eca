"""What is wrong with a level: from a survey's graph and a damage rule to ways and findings.

    roads        the graph's edges, and the lightest way along them; `keys_along` says what such a way passes
    network      those edges, each with its price; `zones` are the nodes that lead to each other for free
    health       how much health arrives at each place, and how much it takes to go on from there
    fetching     the same with keys, and `left_behind` the places that are traps for want of one
    courses      the lightest way that opens its gates; `stages` are the sets of keys that it is searched with
    search       the cheapest and the shortest way; `way` turns one into moves to read and to draw
    demands      the fall that the level forces, and the fall that skips it, whatever they cost
    traps        places with no way on, and what would open them
    skipping     ways round a place that must be visited; `passing_by` says which edges pass one
    edges        deadly and bottomless ledges, gathered into places
    finding      what is reported, and how it is accepted; the modules named `wording` have the sentences
    groundwork   files that were not read, lost points and bad spawns, which the ways rest on
    stand_in     the sentence that leads while the character is not set up
    playthrough  calls these in order, for the ways and their findings
    assessment   adds the rest, and gives the `verdict`; `answer` sums it up in a few sentences

It runs again after every damage edit, and each step keeps in the survey's `memo` what such an edit may leave unchanged.
Only `cures` goes back to the terrain, to sweep the jumps that it names.
"""
