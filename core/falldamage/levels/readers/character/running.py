"""How fast the player runs, and its other moves."""

from collections.abc import Iterator

from falldamage.levels.readers.character import vocabulary as v
from falldamage.levels.readers.character.falling import DELTA
from falldamage.levels.readers.character.jumping import as_speed, take_off, unless_switched_off
from falldamage.levels.readers.character.offer import Offer, written
from falldamage.levels.readers.character.scripts import PlayerScripts, Setting

_PER_FRAME = (
    rf"^(?!.*(?i:lerp|toward|damp))[\w.]*(?i:velocity)(?:\.[xzXZ])? ?= ?.*(?:NAME ?\* ?{DELTA}|{DELTA} ?\* ?NAME)"
)
_MOVED_BY_DISTANCE = r"move_and_collide|\.Move\(|Translate\(|MovePosition\(|position ?\+="


def running(scripts: PlayerScripts) -> Iterator[Offer]:
    """Of a walk and a run, the run is a sprint. That is the one which takes a key of its own."""
    found = [each for each in map(scripts.find, (v.WALK_SPEED, v.RUN_SPEED, v.PLAIN_SPEED)) if each]
    usual = min(found, key=scripts.weakness, default=None)
    fast = scripts.find(v.SPRINT_SPEED) or scripts.find(v.RUN_SPEED)
    if usual and usual is fast and len(found) > 1 and scripts.uses(found[-1]) and "max" not in v.plain(found[-1].name):
        usual = min(usual, found[-1], key=lambda each: abs(scripts.value(each) or 0))
    if usual is None:
        return
    yield (run := _speed(scripts, usual, "character_motor", "run_speed"))
    sprint = _speed(scripts, fast, "sprint", "speed") if fast and fast is not usual else None
    if not sprint and (scale := scripts.offer_for(v.SPRINT_SCALE, "sprint", "speed")):
        sprint = scale.times(run.value, "Times the run speed.").doubted(run.doubt)
    if sprint and sprint.value > run.value:
        yield unless_switched_off(scripts, sprint, "sprint")


def _speed(scripts: PlayerScripts, setting: Setting, component: str, field: str) -> Offer:
    offer, steps = scripts.offer(setting, component, field), scripts.character.steps_per_second
    if scripts.is_used_as(setting, _PER_FRAME) and not any(scripts.statements(_MOVED_BY_DISTANCE)):
        return offer.times(1 / steps, f"The script multiplies it by the time of a frame, 1/{written(steps)} s.")
    is_only_a_push = len(scripts.uses(setting)) == 1 and scripts.is_used_as(setting, r"AddForce.*NAME")
    if is_only_a_push and "max" not in v.plain(setting.name):
        return offer.doubted("The script pushes the body with it, so it may be no speed.")
    return offer


def other_moves(scripts: PlayerScripts) -> Iterator[Offer]:
    glide = scripts.offer_for(v.GLIDE_SINK, "glide", "sink_speed")
    for offer in filter(None, (_crouch(scripts), *_wall_jump(scripts), *_dash(scripts), glide)):
        yield unless_switched_off(scripts, offer, v.MOVE_WORDS[offer.component])


def _crouch(scripts: PlayerScripts) -> Offer | None:
    share, standing = scripts.offer_for(v.CROUCH_SHARE, "crouch", "height"), scripts.character.height
    of_body = share.times(standing, "As a share of the body's height.") if share and standing else None
    return scripts.offer_for(v.CROUCH_HEIGHT, "crouch", "height") or of_body


def _wall_jump(scripts: PlayerScripts) -> Iterator[Offer]:
    found = []
    if up := scripts.find(v.WALL_JUMP_HEIGHT) or scripts.find(v.WALL_JUMP_SPEED):
        found.append(take_off(scripts, up, "wall_jump", "height"))
    if away := scripts.find(v.WALL_JUMP_PUSH):
        found.append(as_speed(scripts, away, scripts.offer(away, "wall_jump", "push")))
    drag = scripts.find(v.WALL_JUMP_DRAG)
    for offer in found:
        yield offer.doubted(f"{drag.name} slows the jump, so it is less than this." if drag else "")


def _dash(scripts: PlayerScripts) -> Iterator[Offer]:
    distance, speed = scripts.offer_for(v.DASH_DISTANCE, "dash", "distance"), scripts.find(v.DASH_SPEED)
    if not distance and speed and (seconds := scripts.offer_for(v.DASH_TIME)):
        distance = as_speed(scripts, speed, scripts.offer(speed, "dash", "distance"))
        distance = distance.times(seconds.value, "Its speed times its time.").resting_on(seconds)
    if distance:
        if drag := scripts.find(v.DASH_DRAG):
            distance = distance.doubted(f"{drag.name} slows the dash, so it is less than this.")
        yield distance
        if count := scripts.offer_for(v.DASH_COUNT, "dash", "count"):
            yield count.doubted(distance.doubt)
