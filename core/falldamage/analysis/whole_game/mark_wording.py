"""The levels' marks, the room between them, and what an edit does to them, in a designer's words."""

from collections import defaultdict
from collections.abc import Sequence

from falldamage.analysis.whole_game.marks import JudgedMarks, LevelMark
from falldamage.model.drops import Outcome
from falldamage.model.names import listed
from falldamage.model.units import Units, points

_LONGEST_NAME = 32

# By whether it is a skip and what the fall does now: the sentence, and the verbs for one more level and for several.
_BREAKS = {
    (True, Outcome.SAFE): ("{name} can now be skipped for free: its {height} fall is safe.", "can", "can"),
    (False, Outcome.DEAD): ("{name} now kills: it forces {fall}.", "does", "do"),
    (False, Outcome.HURT): ("{name} now hurts: it forces {fall}.", "does", "do"),
    (True, Outcome.HURT): ("{name} can now be skipped: its {height} fall no longer kills.", "can", "can"),
}


def _name(mark: LevelMark) -> str:
    """On one line, and short enough to leave room for the rest of a sentence."""
    name = " ".join(mark.name.split())
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME // 2]}…{name[1 - _LONGEST_NAME // 2 :]}"


def _demand(mark: LevelMark, name: str, units: Units) -> str:
    landing = f" with {listed(mark.fall.modifiers)}" if mark.fall.modifiers else ""
    return f"{name} {'is skipped by' if mark.is_skip else 'forces'} {units.a_fall(mark.fall.height)}{landing}"


def _should(mark: LevelMark) -> str:
    return "should kill" if mark.is_skip else "should be free"


def mark_labels(mark: LevelMark, units: Units) -> tuple[str, ...]:
    """From the longest to the shortest, for whichever fits."""
    demand, brief = _demand(mark, _name(mark), units), f"{_name(mark)} · {units.length(mark.fall.height)}"
    return f"{demand}, which {_should(mark)}", f"{brief} {_should(mark)}", brief, _name(mark)


def _state(judged: JudgedMarks, row: int) -> str:
    if judged.marks[row].fall.is_accepted:
        return "accepted"
    words = {Outcome.SAFE: "is free", Outcome.HURT: "hurts", Outcome.DEAD: "kills"}[judged.outcome(row)]
    return f"{words}, but {_should(judged.marks[row])}" if judged.shortfall[row] else words


def mark_line(judged: JudgedMarks, row: int, units: Units) -> str:
    """For a list, such as "Crypt · 9 m · hurts, but should be free"."""
    mark = judged.marks[row]
    return f"{_name(mark)} · {units.length(mark.fall.height)} · {_state(judged, row)}"


def about_mark(judged: JudgedMarks, row: int, units: Units, player: str) -> str:
    """All that there is to say of one mark. `player` is its class's name, or empty where there is only one class."""
    mark, outcome = judged.marks[row], judged.outcome(row)
    fall, counts_as = mark.fall, units.length(float(judged.places[row]))
    places = "".join(f" {word} {place}" for word, place in (("from", fall.leaves), ("to", fall.lands)) if place)
    places = "" if fall.leaves == fall.lands else places  # "from Ground to Ground" says nothing
    lines = [f"{_demand(mark, mark.title + (f' as {player}' if player else ''), units)}{places}."]
    if counts_as != units.length(fall.height):
        lines.append(f"It counts as {counts_as}.")
    does = {Outcome.SAFE: "is free", Outcome.HURT: f"costs {points(float(judged.damage[row]))} damage"}.get(outcome)
    if fall.is_accepted:
        lines.append(f"It {does or 'kills'}. That is accepted, so it demands nothing.")
    else:
        lines.append(f"It {does or 'kills'}, {f'but {_should(mark)}' if judged.shortfall[row] else 'as it should'}.")
    return "\n".join(lines)


def room_labels(judged: JudgedMarks, units: Units) -> tuple[str, ...]:
    """From the longest to the shortest, for whichever fits."""
    rows = [row for row in (judged.tallest_forced, judged.lowest_skip) if row is not None]
    ends = [units.length(float(judged.places[row])) for row in rows]
    if not rows:
        return ("No forced fall or skip limits the rule", "No limits")
    if not judged.has_room:
        forced, skip = (judged.marks[row] for row in rows)
        clash = "" if forced.key == skip.key else f": {_name(forced)} and {_name(skip)} clash"
        return f"No room{clash or f' in {_name(skip)}'}", "No room"
    span = " to ".join(ends) if len(ends) == 2 else f"{'above' if judged.lowest_skip is None else 'below'} {ends[0]}"
    return f"Room to tune: {span}", "Room to tune"


def what_breaks(now: JudgedMarks, rows: Sequence[int], units: Units, player: str = "") -> list[str]:
    """A sentence or two for each way in which an edit breaks these marks. It names the one that was passed last."""
    said, by_kind = [], defaultdict(list)
    for row in rows:
        by_kind[now.marks[row].is_skip, now.outcome(row)].append(row)
    for (is_skip, outcome), (sentence, one, several) in _BREAKS.items():
        if alike := by_kind[is_skip, outcome]:
            places = now.places[alike]
            mark, more = now.marks[alike[places.argmax() if is_skip else places.argmin()]], len(alike) - 1
            height = units.before_noun(units.length(mark.fall.height))
            words = sentence.format(name=_name(mark), height=height, fall=units.a_fall(mark.fall.height))
            if more:
                words += f" So {one} 1 more level." if more == 1 else f" So {several} {more:,} more levels."
            said.append(f"As {player}, {words}" if player else words)
    return said
