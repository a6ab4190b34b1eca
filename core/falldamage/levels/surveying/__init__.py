"""The steps of a survey, in order. `side_view` and `space` each build their terrain, and `common` does the rest.

passages   in 3D, measures again more finely where a tight door may have closed
fit        in a side view, names the gaps that the body is too large for
plans      in 3D, the plan and the section that a survey draws of itself
"""
