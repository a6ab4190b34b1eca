"""The player's gravity, and its way down."""

import re
from collections.abc import Iterator

from falldamage.levels.readers.character import vocabulary as v
from falldamage.levels.readers.character.offer import Offer, Source, written
from falldamage.levels.readers.character.scripts import PlayerScripts, Setting
from falldamage.levels.readers.character.statements import PROJECT_GRAVITY

DELTA = r"(?i:\b(?:\w+\.)?\w*delta\w*|\b_?dt\b|\b\w*step\b)"
"""The seconds that one frame takes."""
_GRAVITY = ("air_move", "gravity")
_AS_SCALE = rf"(?i:gravity_?scale) ?= ?NAME(?! ?/)|{PROJECT_GRAVITY}[\w.)]* ?\* ?NAME|NAME ?\* ?\(?-?{PROJECT_GRAVITY}"
_SETS_SCALE = r"(?i:\.gravity_?scale) ?=(?!=)"
_ADDED = r"[+-]= ?[^=]*NAME|\.[yY] ?[+-] ?NAME|move_toward\(.*, ?NAME\)"
_BARE_GRAVITY = rf"^(?:\w+\.[yY]|gravity) ?[+-]= ?(?:([\w.]+) ?\* ?{DELTA}|{DELTA} ?\* ?([\w.]+))$"


def gravity(scripts: PlayerScripts) -> Offer | None:
    """On the way down too, unless something else is found for that. The project's comes last."""
    setting = scripts.find(v.GRAVITY)
    own = _own_gravity(scripts, setting) if setting else None
    if own and not own.doubt:
        return own
    if found := _from_timed_jump(scripts) or _from_statement(scripts):
        return found
    is_unknown = any(scripts.uses(each) and scripts.value(each) is None for each in scripts.named(v.GRAVITY))
    is_ignored = setting and scripts.is_read(setting.script) and not scripts.uses(setting)
    if is_ignored and _is_applied(scripts):
        own = None
    return own or (None if is_unknown else _from_project(scripts, scripts.find(v.GRAVITY_SCALE)))


def _own_gravity(scripts: PlayerScripts, setting: Setting) -> Offer | None:
    character, offer = scripts.character, scripts.offer(setting, *_GRAVITY)
    if scripts.is_used_as(setting, _AS_SCALE) or offer.value == character.gravity_scale:
        return _from_project(scripts, setting)
    if PROJECT_GRAVITY in setting.formula:
        offer = offer._replace(sources=(*offer.sources, _project_source(scripts)))
    if scripts.is_used_as(setting, _ADDED) and not scripts.is_used_as(setting, DELTA):
        steps = character.steps_per_second
        return offer.times(steps, f"It is added at every frame, so it counts {written(steps)} times a second.")
    scale = scripts.find(v.GRAVITY_SCALE)
    if (
        scale
        and scripts.value(scale) != 1
        and scripts.is_used_as(scale, rf"\b{setting.identifier}\b[^=]*\* ?NAME|NAME ?\*.*\b{setting.identifier}\b")
    ):
        factor = scripts.offer(scale)
        offer = offer.times(factor.value).resting_on(factor)
    if character.gravity_scale and not any(scripts.statements(r"(?i)(gravity_?scale|useGravity) ?= ?(0|false)")):
        return offer.doubted("The engine also pulls on this body, which may add to it.")
    return offer


def _from_timed_jump(scripts: PlayerScripts) -> Offer | None:
    height, seconds = scripts.offer_for(v.JUMP_HEIGHT, *_GRAVITY), scripts.offer_for(v.TIME_TO_PEAK)
    if not (height and seconds):
        return None
    return height.times(2 / seconds.value**2, "From the jump's height and its time to the peak.").resting_on(seconds)


def _from_statement(scripts: PlayerScripts) -> Offer | None:
    """As in `velocity.y += 25 * delta`, where the number has no name of its own in the script."""
    for file, statement in scripts.statements(_BARE_GRAVITY):
        match = re.search(_BARE_GRAVITY, statement.code)
        amount = (match[1] or match[2]) if match else ""
        is_gravity = amount[:1].isdigit() or (v.rank(v.plain(amount.rpartition(".")[2]), v.GRAVITY) is not None)
        if is_gravity and (value := scripts.value_of(amount)):
            return Offer(*_GRAVITY, abs(value), (Source(file, statement.line, "", statement.code),))
    return None


def _engine_pulls(scripts: PlayerScripts) -> bool:
    return bool(scripts.character.gravity_scale or any(scripts.statements(_SETS_SCALE)))


def _is_applied(scripts: PlayerScripts) -> bool:
    """Whether the project's gravity is known to move the player."""
    return _engine_pulls(scripts) or any(scripts.statements(PROJECT_GRAVITY))


def _project_source(scripts: PlayerScripts) -> Source:
    return Source("Project Settings", 0, "gravity", written(scripts.character.gravity or 0))


def _scales_in_code(scripts: PlayerScripts) -> dict[float, Source]:
    """The bare numbers that scripts set Gravity Scale to. Empty if they also put the scene's back."""
    found = {}
    for file, statement in scripts.statements(_SETS_SCALE):
        amount = statement.code.rpartition("=")[2].strip()
        value = scripts.value_of(amount) if amount[:1].isdigit() else None
        if value is None or 0 < value == scripts.character.gravity_scale:
            return {}
        if value:  # 0 is for a dash or a ladder
            found[value] = Source(file, statement.line, "", statement.code)
    return found


def _from_project(scripts: PlayerScripts, scale: Setting | None) -> Offer | None:
    character = scripts.character
    if not character.gravity:
        return None
    offer = Offer(*_GRAVITY, character.gravity, (_project_source(scripts),))
    if scale and (scripts.is_used_as(scale, _AS_SCALE) or not character.gravity_scale):
        factor = scripts.offer(scale)
        offer = offer.times(factor.value).resting_on(factor)
    elif in_code := _scales_in_code(scripts):
        value, source = next(iter(in_code.items()))
        offer = offer.times(value)._replace(sources=(*offer.sources, source))
        if len(in_code) > 1:
            offer = offer.doubted("The script gives the body several Gravity Scales.")
    elif character.gravity_scale not in (0, 1):
        source = Source(character.name, 0, "Gravity Scale", written(character.gravity_scale))
        offer = offer.times(character.gravity_scale)._replace(sources=(*offer.sources, source))
    if _is_applied(scripts):
        return offer
    if any(script.is_on_body and scripts.is_read(script) for script in character.scripts):
        return None
    return offer.doubted("The player's script was not found, and may have a gravity of its own.")


def scaled_gravity(scripts: PlayerScripts, setting: Setting, pull: Offer | None) -> Offer:
    """What a multiplier of gravity comes to, as a share of the player's own gravity."""
    offer, of_project = scripts.offer(setting, "air_move", "fall_gravity_scale"), scripts.character.gravity
    if not (pull and of_project):
        return offer
    if scripts.is_used_as(setting, rf"[+-]=.*{PROJECT_GRAVITY}.*NAME") and _engine_pulls(scripts):
        extra = offer.value - scripts.is_used_as(setting, r"NAME ?- ?1")
        how = "It multiplies only the project's gravity, and not the body's Gravity Scale."
        return offer._replace(value=1 + extra * of_project / pull.value, how=how * (pull.value != of_project))
    if scripts.is_used_as(setting, r"(?i:gravity_?scale) ?= ?NAME$"):
        return offer.times(of_project / pull.value, "It takes the place of the body's Gravity Scale.")
    return offer


def falling(scripts: PlayerScripts) -> Iterator[Offer]:
    """Gravity comes first, if it is found. It is that of the way up, as in Air Move."""
    pull = gravity(scripts)
    down = _fall_scale(scripts, pull)
    if pull and (up := scripts.offer_for(v.RISE_GRAVITY_SCALE, "air_move", "fall_gravity_scale")) and not up.doubt:
        pull = pull.times(up.value).resting_on(up)
        down = (down or up._replace(value=1)).times(1 / up.value, "Gravity is scaled on the way up.")
    yield from filter(None, (pull, down, scripts.offer_for(v.TERMINAL_SPEED, "air_move", "terminal_speed")))


def _fall_scale(scripts: PlayerScripts, pull: Offer | None) -> Offer | None:
    place = ("air_move", "fall_gravity_scale")
    if pull and (setting := scripts.find(v.FALL_GRAVITY)) and (down := _own_gravity(scripts, setting)):
        share = down.value / pull.value
        return down._replace(field=place[1], value=share, how="As a share of the gravity on the way up.")
    if setting := scripts.find(v.FALL_GRAVITY_SCALE):
        return scaled_gravity(scripts, setting, pull)
    up, back = scripts.offer_for(v.TIME_TO_PEAK), scripts.offer_for(v.TIME_TO_LAND, *place)
    if up and back:
        return back._replace(value=(up.value / back.value) ** 2, how="From the times up and down.").resting_on(up)
    return None
