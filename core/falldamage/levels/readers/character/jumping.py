"""The player's jumps: how high, how many, how late and how short."""

import math
import re
from collections.abc import Iterator

from falldamage.levels.readers.character import vocabulary as v
from falldamage.levels.readers.character.falling import DELTA, scaled_gravity
from falldamage.levels.readers.character.offer import Offer, Source, written
from falldamage.levels.readers.character.scripts import PlayerScripts, Setting

_HEIGHT = ("air_move", "jump_height")
_UNDER_A_ROOT = r"(?i:sqrt) ?\(.*NAME"
_FORCE = r"(?i:Add(?:Relative)?Force\w*|apply_?(?:central_?)?impulse) ?\(.*NAME"
_SET_AS_SPEED = r"(?i:(?:\.y|vel\w*|motion) ?[+-]?= ?(?:.*(?:Vector[23]|\.up).*)?)-? ?NAME(?! ?[*/] ?\w*(?i:time))"
_UPWARD = r"^(?:.*: )?\w*(?i:vel|motion)\w*(?:\.[yY])? ?"
_BARE_JUMP = _UPWARD + r"-?= ?(-? ?[\d.]+)f?$"
_CUT = _UPWARD + r"(?:\*= ?|= ?[\w.]+\.[yY] ?\* ?)([\w.]+)$|Vector[23]\(.*, ?[\w.]+\.y ?\* ?([\w.]+)[,)]"
_LET_GO = r"(?i)released|Get(?:Button|Key)Up|canceled|interrupt|jump_?cut|cut_?jump"
_NEAR = 3
"""How many statements before another may be the condition for it."""


def jumping(scripts: PlayerScripts, pull: Offer | None) -> Iterator[Offer]:
    jump = _jump(scripts, pull)
    if (
        jump
        and (boost := scripts.find(v.JUMP_BOOST))
        and scripts.is_used_as(boost, rf"NAME ?\* ?{DELTA}|[<>] ?NAME|= ?NAME$")
    ):
        jump = jump.noting(f"Holding the button may go higher, by {boost.name}. That is not counted.")
    yield from filter(None, (jump, _air_jumps(scripts), _min_jump(scripts, jump, pull), _coyote_time(scripts)))


def take_off(scripts: PlayerScripts, setting: Setting, component: str, field: str) -> Offer:
    """A setting that says how hard a jump is. Its use tells a speed from a height or a force, where its name lies."""
    offer, is_named_height = scripts.offer(setting, component, field), "height" in v.plain(setting.name)
    if scripts.is_used_as(setting, _UNDER_A_ROOT):
        return offer
    if is_named_height:
        if not scripts.is_used_as(setting, f"{_SET_AS_SPEED}|{_FORCE}"):
            return offer
        offer = offer.noting("It is called a height, but the script uses it as a speed.")
    offer = as_speed(scripts, setting, offer._replace(is_jump_speed=True))
    if scripts.is_used_as(setting, rf"NAME ?\* ?{DELTA}"):
        return offer.doubted("The script multiplies it by the time of a frame, so it may be no speed.")
    if scripts.is_used_as(setting, r"NAME ?\* ?(?!0?\.|1\b)\d") and len(scripts.uses(setting)) == 1:
        return offer.doubted("The script multiplies it by another number.")
    return offer


def as_speed(scripts: PlayerScripts, setting: Setting, offer: Offer) -> Offer:
    """What is handed to the physics as a push moves a heavy body less."""
    pushes = [code for code in scripts.uses(setting) if re.search(_FORCE.replace("NAME", setting.identifier), code)]
    mass, steps = scripts.character.mass, scripts.character.steps_per_second
    if not pushes or "VelocityChange" in pushes[0] or re.search(r"\bmass\b", pushes[0]):
        return offer
    if "mpulse" in pushes[0]:
        return offer.times(1 / mass, f"It is an impulse, on a mass of {written(mass)}." * (mass != 1))
    how = f"It is a force, taken to act for one physics step of 1/{written(steps)} s on a mass of {written(mass)}."
    return offer.times(1 / mass / steps, how)


def _jump(scripts: PlayerScripts, pull: Offer | None) -> Offer | None:
    """The game moves by the speed. So a height counts only where the speed agrees with it, or is not found."""
    speed, height = (
        take_off(scripts, setting, *_HEIGHT) if (setting := scripts.find(meaning)) else None
        for meaning in (v.JUMP_SPEED, v.JUMP_HEIGHT)
    )
    if not (speed and height):
        return speed or height or _bare_jump(scripts)
    if speed.doubt or (pull and math.isclose(speed.value, math.sqrt(2 * pull.value * height.value), rel_tol=0.01)):
        return height
    if height.is_jump_speed or height.doubt:
        return speed
    return speed.noting(f"The game jumps by this speed, which does not fit its {height.sources[0].name}.")


def _near(scripts: PlayerScripts, pattern: str, condition: str) -> Iterator[tuple[str, Source]]:
    """What the pattern captures, in statements that come soon after a condition, or in a function named for it."""
    for file, script in scripts.files.items():
        for at, statement in enumerate(script.statements):
            if statement.function and (match := re.search(pattern, statement.code)) and match.lastindex:
                before = script.statements[max(at - _NEAR, 0) : at + 1]
                if re.search(condition, " ".join([statement.function, *(each.text for each in before)])):
                    yield match[match.lastindex], Source(file, statement.line, "", statement.code)


def _bare_jump(scripts: PlayerScripts) -> Offer | None:
    for amount, source in _near(scripts, _BARE_JUMP, r"(?i)pressed\(.{0,3}(?:jump|ui_accept|ui_up)|^_?jump "):
        if (speed := scripts.value_of(amount)) and ".y" in source.raw.lower():
            return Offer(*_HEIGHT, abs(speed), (source,), is_jump_speed=True)
    return None


def _air_jumps(scripts: PlayerScripts) -> Offer | None:
    place, found = ("air_move", "air_jumps"), []
    for meaning, on_the_ground in ((v.AIR_JUMPS, 0), (v.ALL_JUMPS, 1)):
        if (offer := scripts.offer_for(meaning, *place)) and offer.value.is_integer():
            less = "Less the jump from the ground." * on_the_ground
            found.append(offer._replace(value=offer.value - on_the_ground).noting(less))
    if used := [each for each in scripts.named(v.DOUBLE_JUMP) if scripts.uses(each)]:
        found.append(scripts.offer(used[0], *place)._replace(value=1, how="The script has a double jump."))
    surest = min(found, key=lambda each: bool(each.doubt), default=None)
    return surest and unless_switched_off(scripts, surest, "doublejump")


def unless_switched_off(scripts: PlayerScripts, offer: Offer, move: str) -> Offer:
    """A switch that scripts set themselves, such as `can_dash`, only says what is possible at the moment."""
    for switch in scripts.named((f"(enable|allow|use|unlock|can|has)?({move})(enabled|allowed|unlocked)?",)):
        is_set = any(scripts.statements(rf"^(?:.*: )?(?:\w+\.)*{switch.identifier} ?=(?!=)"))
        if switch.is_exported and not is_set and scripts.uses(switch) and scripts.value(switch) == 0:
            return offer.doubted(f"{switch.name} is off, so the player may not have this move.")
    return offer


def _min_jump(scripts: PlayerScripts, jump: Offer | None, pull: Offer | None) -> Offer | None:
    place = ("air_move", "min_jump_height")
    if setting := scripts.find(v.MIN_JUMP_HEIGHT) or scripts.find(v.MIN_JUMP_SPEED):
        return take_off(scripts, setting, *place)
    if jump is None:
        return None

    def cut(share_of_height: float, by: Offer, how: str) -> Offer:
        value = jump.value * (math.sqrt(share_of_height) if jump.is_jump_speed else share_of_height)
        return Offer(*place, value, by.sources, how, by.doubt or jump.doubt, jump.is_jump_speed)

    for amount, source in _near(scripts, _CUT, _LET_GO):
        if 0 < (kept := scripts.value_of(amount) or 0) < 1:
            return cut(kept**2, Offer(*place, kept, (source,)), "Letting go at once leaves this share of the speed.")
    if (setting := scripts.find(v.CUT_GRAVITY_SCALE)) and (scale := scaled_gravity(scripts, setting, pull)).value > 1:
        return cut(1 / scale.value, scale, "Letting go at once makes gravity stronger.")
    return None


def _coyote_time(scripts: PlayerScripts) -> Offer | None:
    steps, found = scripts.character.steps_per_second, []
    for meaning, seconds, how in (
        (v.COYOTE_TIME, 1, ""),
        (v.COYOTE_FRAMES, 1 / steps, f"At {written(steps)} frames a second."),
        (v.COYOTE_MILLISECONDS, 0.001, "In milliseconds."),
    ):
        if setting := scripts.find(meaning):
            found.append(
                (not setting.script.source, scripts.offer(setting, "air_move", "coyote_time").times(seconds, how))
            )
    # A script that has a number of its own sets its Timer by that.
    return min(found, key=lambda each: (bool(each[1].doubt), each[0]))[1] if found else None
