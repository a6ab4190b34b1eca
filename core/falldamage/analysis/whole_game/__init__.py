"""Every level of a preset, as every class.

    jobs       what is asked about one file, and what comes back: a `Standing` for each of its levels and classes
    surveys    one reading of a file, and its surveys
    judging    answers one job; `passing_over` says which matches of a pattern are no levels
    workers    the processes that answer jobs, each of which keeps its own files' surveys
    game       all files' results together, and their problems; `checks` is what `falldamage check` does with them

Only `surveys`, `judging` and `passing_over` load SciPy, so a process that has workers does without it.
"""
