"""Level files, the ledges in them, and the ways through them.

    file --readers.formats.read_level--> Level --survey.survey--> Survey --pricing.price--> Prices
                                                                         --ways.assessment.assess--> Assessment

A reader gives a SideLevel or a MeshLevel, made of named parts. `surveying` turns either into a `terrain` for one body,
in which one sweep finds the `moves` and the `ledges`. None of those knows the file's format. A damage edit only
prices the ledges and assesses the graph again.
"""
