"""The play of a level, put into a designer's words. Names in them come from files, so show them as plain text."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from falldamage.errors import quote
from falldamage.levels.level import Floats
from falldamage.levels.results import Survey
from falldamage.levels.ways.edges import DeadlyPlace, DeathBy
from falldamage.levels.ways.finding import Finding
from falldamage.levels.ways.wording import coordinates, counted
from falldamage.model.fields import Quantity
from falldamage.model.names import listed
from falldamage.model.units import Units, short
from falldamage.playtests.in_level.comparison import PlayComparison
from falldamage.playtests.in_level.escapes import escapes_from
from falldamage.playtests.in_level.fit import LevelFit, StintFit
from falldamage.playtests.in_level.laying import LaidPlay
from falldamage.playtests.in_level.ledges_left import NO_LEDGE, predicted_heights
from falldamage.playtests.in_level.surprise import Explanation, Manner, Surprise
from falldamage.simulation.player import Use

_SAME_SCALE = 0.01
_SAME_HEIGHT, _A_JUMP = 0.05, 0.3  # metres
_MOST_NAMED = 3
_STILL_COUNTED = "The landings still count on the curve, but are not compared with the level."
_VERBS = {Manner.WALKED: "walked", Manner.CLIMBED: "climbed"}
_HOW = {
    Manner.WALKED: "The level has a wall, a low ceiling or a gap between the two.",
    Manner.WAS_HELD: "On the way they stood on something that is no floor of the level, such as a lift or a crate.",
    Manner.CLIMBED: "The level may have a ladder there that lacks the role Ladder.",
    Manner.WAS_THROWN: "A spring or a pad threw them further than the survey expects. Check its Bounce Height.",
}


def fit_notes(laid: LaidPlay) -> list[str]:
    """What is amiss between the recordings and the level. It is empty when all fit."""
    return [*_about_fits(laid), *_about_scales(laid)]


def _about_fits(laid: LaidPlay) -> Iterator[str]:
    def those(fit: LevelFit, is_same_file: Sequence[bool | None] = (True, False, None)) -> tuple[str, StintFit] | None:
        pairs = zip(laid.play.stints, laid.fits, strict=True)
        found = [(stint.path, each) for stint, each in pairs if each.fit is fit and each.is_same_file in is_same_file]
        if not found:
            return None
        names = [path.name for path in dict.fromkeys(path for path, _ in found)]
        return listed(names, _MOST_NAMED), max((each for _, each in found), key=lambda each: each.spots)

    if found := those(LevelFit.OTHER_AXES):
        play, level = ("2D", "3D") if laid.survey.level.is_3d else ("3D", "a side view")
        yield f"The play in {found[0]} is {play}, but this level is {level}. {_STILL_COUNTED}"
    for is_same_file, lead, advice in (
        (False, "The level has changed since {} was recorded", ""),
        (None, "The level seems to have changed since {} was recorded", " If it has not, check its scale and roles."),
        (True, "The play in {} does not fit the level, though its file is the same", " Check its scale and roles."),
    ):
        if found := those(LevelFit.OFF_THE_FLOORS, [is_same_file]):
            yield f"{lead.format(found[0])}: {_misfit(laid.survey, found[1])}.{advice} {_STILL_COUNTED}"
    if found := those(LevelFit.FILE_CHANGED):
        yield f"The level's file has changed since {found[0]} was recorded. The play still fits its floors."


def _misfit(survey: Survey, fit: StintFit) -> str:
    where = listed(["in the air"] * bool(fit.in_air) + ["inside solids"] * bool(fit.in_solid), joint="or")
    example = "" if fit.at is None else f", such as {coordinates(survey, fit.at)}"
    return f"players stand {where} at {fit.in_air + fit.in_solid:,} of {counted(fit.spots, 'spot')}{example}"


def _about_scales(laid: LaidPlay) -> Iterator[str]:
    own, pairs = laid.survey.frame.units_per_metre, zip(laid.play.stints, laid.fits, strict=True)
    for scale in dict.fromkeys(
        stint.setup.units_per_metre for stint, each in pairs if each.fit is not LevelFit.OTHER_AXES
    ):
        if not math.isclose(scale, own, rel_tol=_SAME_SCALE):
            yield (
                f"The game counts {short(scale)} units to a metre, but this level's Scale is {short(own)}. So a fall "
                f"in the game is {short(round(own / scale, 2))} times as high as predicted. Give both the same scale."
            )


def comparison_sentences(laid: LaidPlay, comparison: PlayComparison, units: Units) -> list[str]:
    """One on the deadly ledges, one on the falls that hurt, and one on any surprises. None where no play fits."""
    if not laid.is_compared:
        return []
    found = [about_unvisited(laid, comparison, units), about_unforeseen(comparison), about_surprises(laid.surprises)]
    return [sentence for sentence in found if sentence]


def about_unvisited(laid: LaidPlay, comparison: PlayComparison, units: Units) -> str:
    deadly, unvisited = int(comparison.deadly.sum()), int(comparison.unvisited.sum())
    if not deadly:
        return ""
    if deadly == 1:
        return f"{'Nobody' if unvisited else 'Somebody'} fell from the one deadly ledge."
    if unvisited in (0, deadly):
        return f"{'Nobody fell from any' if unvisited else 'Somebody fell from each'} of the {deadly:,} deadly ledges."
    lengths = (laid.survey.ledges.length[each].sum() for each in (comparison.unvisited, comparison.deadly))
    share = ": {} of {}".format(*(units.show(each, Quantity.LENGTH, 0) for each in lengths)) * laid.survey.level.is_3d
    return f"Nobody fell from {unvisited:,} of the {deadly:,} deadly ledges{share}."


def about_unforeseen(comparison: PlayComparison) -> str:
    falls, places = len(comparison.unforeseen), int(np.count_nonzero(comparison.unforeseen_at))
    if not falls:
        return "No fall hurts that was predicted safe."
    if falls == 1:
        return "1 fall hurts that was predicted safe."
    return f"{falls:,} falls hurt that were predicted safe, in {counted(places, 'place')}."


def about_surprises(surprises: Sequence[Surprise]) -> str:
    return f"Players made {counted(len(surprises), 'move')} that the survey did not find." if surprises else ""


def about_unvisited_edge(survey: Survey, edge: DeadlyPlace, units: Units) -> str:
    """Such as: Nobody fell from the edge at (4, 22, 0), where a fall of 22 m kills."""
    danger = {
        DeathBy.HEIGHT: f"where a fall of {units.length(edge.fall_height)} kills",
        DeathBy.KILL_VOLUME: "over a kill volume",
        DeathBy.DROWNING: "over water that drowns",
        DeathBy.NO_BOTTOM: "over a bottomless pit",
    }[edge.cause]
    return f"Nobody fell from the edge at {coordinates(survey, survey.ledges.middle(edge.ledges[0]))}, {danger}."


def about_unforeseen_place(laid: LaidPlay, comparison: PlayComparison, place: int, units: Units) -> str:
    """Such as: 3 falls of 4.2 m to 5 m from (4, 3.8, 0) hurt, where the tallest predicted is 3.8 m."""
    falls = comparison.unforeseen[laid.places.of_fall[comparison.unforeseen] == place]
    ledges, survey = laid.falls.ledge[falls], laid.survey
    predicted = survey.falls.fall_height[np.isin(survey.falls.ledge, ledges) & ~survey.falls.caught]
    where = f"the tallest predicted is {units.length(predicted.max())}" if len(predicted) else "no fall is predicted"
    heights = laid.play.falls.fall_height[falls]
    has_jumped = (heights > laid.falls.start[falls, -1] - laid.falls.end[falls, -1] + _A_JUMP).all()
    cause = f" {_who(len(falls))} jumped off, which is predicted only while Leaves by is Jump."
    return (
        f"{counted(len(falls), 'fall')} of {_spread(heights, units)} from "
        f"{coordinates(survey, laid.falls.start[falls[0]])} hurt{'s' * (len(falls) == 1)}, where {where}."
    ) + cause * bool(has_jumped and len(predicted) and not survey.leaves_by_jump)


def about_heights(laid: LaidPlay, place: int, units: Units) -> str:
    """Such as: Players fell 12 m to 13.1 m. Predicted: 12 m, or 13.2 m with a jump."""
    heights, lost = laid.play.falls.fall_height[laid.places.falls_of(place)], int(laid.places.lost[place])
    heights, ledge = heights[~np.isnan(heights)], int(laid.at_places.ledge[place])
    real = [f"{_who(len(heights))} fell {_spread(heights, units)}."] if len(heights) else []
    real += [f"{counted(lost, 'fall')} never landed."] * bool(lost)
    if ledge == NO_LEDGE:
        is_compared = laid.falls.is_predicted[laid.places.falls_of(place)].any()
        return " ".join([*real, "The survey has no ledge here." if is_compared else "There is no prediction for it."])
    listed_height, tallest, with_jump = predicted_heights(laid.survey, ledge)
    predicted = _spread(np.array([listed_height, tallest]), units)
    if with_jump is not None and with_jump != tallest and abs(with_jump - tallest) > _SAME_HEIGHT:
        predicted += f", or {_height(with_jump, units)} with a jump"
    return " ".join([*real, f"Predicted: {predicted}."])


def _height(metres: float, units: Units) -> str:
    return units.length(metres) if math.isfinite(metres) else "bottomless"


def _spread(heights: Floats, units: Units) -> str:
    low, high = float(heights.min()), float(heights.max())
    if low == high or high - low < _SAME_HEIGHT:
        return _height(high, units)
    return f"{_height(low, units)} to {_height(high, units)}"


def surprise_detail(surprise: Surprise) -> str:
    """A few words, for a row in a list."""
    kind = "a survived fall" if surprise.is_survived_fall else "" if surprise.way_round is None else "a shortcut"
    kind = "through a gate" if surprise.gates else kind
    names = listed(_explained_by(surprise.explanation or Explanation()), joint="or")
    return " · ".join(filter(None, (_times(surprise.count).capitalize(), kind, names and f"like {names}")))


def _explained_by(explanation: Explanation) -> list[str]:
    return ["a higher jump"] * bool(explanation.jump_height) + explanation.moves.labels


def about_surprise(survey: Survey, surprise: Surprise, units: Units) -> str:
    """Whole sentences: what players did, and what would explain it."""
    route = f"from {coordinates(survey, surprise.start)} to {coordinates(survey, surprise.end)}"
    times = f" {_times(surprise.count)}" * (surprise.count > 1)
    did = f"{_who(surprise.count)} {_VERBS.get(surprise.manner, 'got')} {route}{times}"
    if surprise.gates:
        gates = listed([quote(name) for name in surprise.gates], _MOST_NAMED)
        return f"{did}, out of a trap and through {gates}. By the survey, nobody there can open that and go on alive."
    if surprise.is_survived_fall:
        return f"{did}, out of a trap and alive. By today's rule, no way on from there is survived."
    survey_has = "no way"
    if surprise.way_round is not None:
        survey_has = f"only a way round of {units.show(surprise.way_round, Quantity.LENGTH, 0)}"
    sentences = [f"{did}, where the survey has {survey_has}.", _HOW.get(surprise.manner, "")]
    sentences.append(_about_explanation(survey, surprise, units))
    sentences.append("It was recorded before the level's file changed, so it may be gone." * surprise.is_old)
    if surprise.may_be_old and surprise.manner in (Manner.WALKED, Manner.WAS_HELD):
        sentences.append("The level may also have changed there since it was played.")
    return " ".join(filter(None, sentences))


def _about_explanation(survey: Survey, surprise: Surprise, units: Units) -> str:
    link = "If the game is meant to allow it, add it as a link."
    if surprise.explanation is None:
        return link
    jump_height, moves, looks_like, looks_higher, is_within_reach = surprise.explanation
    if is_within_reach:
        return "The character can make this move as it is, so the survey has missed it. Add it as a link."
    cures = [f"a Jump Height of {units.length(jump_height)}"] if jump_height else []
    cures += ["one more air jump" if survey.flight.air_jumps else "an air jump"] * (Use.AIR_JUMP in moves)
    cures += [f"adding {listed((moves & ~Use.AIR_JUMP).labels, joint='or')} to the character"] * bool(
        moves & ~Use.AIR_JUMP
    )
    if cures:
        either = ", or ".join(cures) + "," * (len(cures) > 1)
        return f"{either[0].upper()}{either[1:]} would explain it."
    looks = [f"a jump of {units.length(looks_higher)}"] if looks_higher else []
    looks += [listed(looks_like.labels, joint="or")] if looks_like else []
    if looks:
        return f"It looks like {' with '.join(looks)}, but no one component with its default numbers gets there. {link}"
    return f"{'No component explains it. ' * (surprise.manner is Manner.FLEW)}{link}"


def about_trap(laid: LaidPlay, trap: Finding) -> str:
    """The line for a trap's card. It is empty if nobody left the trap alive, and for any other kind of finding."""
    if not (escapes := escapes_from(laid, trap)):
        return ""
    count, first = sum(each.count for each in escapes), escapes[0]
    route = f"from {coordinates(laid.survey, first.start)} to {coordinates(laid.survey, first.end)}"
    old = " That was before the level's file changed." * all(each.is_old for each in escapes)
    times, mostly = f" {_times(count)}" * (count > 1), "mostly " * (len(escapes) > 1)
    return f"{_who(count)} left this trap alive{times}, {mostly}{route}.{old}"


def _who(count: int) -> str:
    return "A player" if count == 1 else "Players"


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
