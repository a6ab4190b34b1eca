"""Named drops and routes that are not what they should be."""

from collections.abc import Iterator

from falldamage.analysis.named_drops import expectation, judge_drops, title_of
from falldamage.analysis.problems.problem import Problem
from falldamage.analysis.route_text import describe_end, route_title
from falldamage.model.preset import Preset
from falldamage.model.routes import Fate
from falldamage.simulation.routes import simulate_routes


def failed_drops(preset: Preset) -> Iterator[Problem]:
    for index, (drop, check) in enumerate(zip(preset.drops, judge_drops(preset), strict=True)):
        if check.passed is False:
            how = ", ".join([preset.units.length(drop.height), *filter(None, [drop.variant]), *drop.modifiers])
            message = (
                f'The drop "{title_of(drop, index)}" ({how}) should be "{expectation(drop)}", but is "{check.text}".'
            )
            yield Problem("drop-expectation", message, ("drops", index))


def failed_routes(preset: Preset) -> Iterator[Problem]:
    for index, (route, result) in enumerate(zip(preset.routes, simulate_routes(preset), strict=True)):
        if result.survived != (route.expect is Fate.SURVIVES):
            should = "should kill" if result.survived else "should be survived"
            end = describe_end(result, preset.full_health).lower()
            message = f'The route "{route_title(route, index)}" {should}, but the character {end}.'
            yield Problem("route-expectation", message, ("routes", index))
