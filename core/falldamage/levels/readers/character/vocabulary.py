"""What the name of a setting says it is. One vocabulary for GDScript and C#.

A name is matched whole, as its words in lower case run together, so `m_JumpForce` and `JUMP_FORCE` are both
`jumpforce`. Each meaning lists its patterns with the surest first.
"""

import re

from falldamage.levels.guessing.names import split
from falldamage.levels.guessing.vocabulary import Words

Meaning = tuple[str, ...]

_FILLERS = Words("m f k p player character char base default normal initial init standard regular the")
_SAME_AS = {
    "speed": "velocity vel spd",
    "force": "power strength impulse str",
    "scale": "multiplier mult multiply mul factor modifier mod scaler",
    "time": "duration seconds sec secs",
    "max": "maximum top",
    "min": "minimum",
    "gravity": "grav",
    "move": "movement moving",
    "jump": "jumping",
    "run": "running",
    "walk": "walking",
    "sprint": "sprinting",
    "dash": "dashing",
    "fall": "falling",
    "glide": "gliding",
    "crouch": "crouching crouched duck",
    "peak": "apex",
    "count": "amount number num nb",
    "x": "horizontal h",
    "y": "vertical v",
}
_WORDS = {word: plain for plain, words in _SAME_AS.items() for word in words.split()}
_PUSH = "(speed|force)"

GRAVITY = ("(jump|up|rise)gravity|gravity(jump|up|rise)", "gravity(force|value|acceleration|accel|speed|count)?y?", "g")
GRAVITY_SCALE = ("gravityscale",)
RISE_GRAVITY_SCALE = ("(jump|up|upward|rise)(gravity|move)scale",)
FALL_GRAVITY = ("(fall|down)gravity|gravity(fall|down)",)
FALL_GRAVITY_SCALE = (
    "(fall|down|downward|descending)(gravity|move)?scale|gravity(fall|down)scale|gravityscale(on)?fall",
)
TERMINAL_SPEED = (
    "(max)?terminal(fall)?speedy?|maxfall(speed)?|fall(speed)?(max|limit|cap|clamp)(speed)?",
    "max(gravity|down|y)speed|maxspeedy|maxgravity|gravity(cap|max|limit)",
)
JUMP_SPEED = (f"(max)?jump(takeoff|start|up|y)?{_PUSH}(max|y)?", f"{_PUSH}jump|jump", "speedy")
JUMP_BOOST = (f"jump(additional|extra|hold|boost|sustain){_PUSH}|(max)?jump(hold|start|press)?time(max)?",)
JUMP_HEIGHT = ("(max)?jumpheight(max)?",)
TIME_TO_PEAK = ("(jump)?time(to|till|until)?(jump|reach)?peak(height)?|(jump)?peaktime|jumprisetime",)
TIME_TO_LAND = ("(jump)?timeto(descent|descend|fall|land|ground)|jump(fall|descent)time",)
AIR_JUMPS = (
    "(max|count)?(of)?((mid)?air|extra|additional|double|bonus)jumps?(count|max|value)?",
    "countjumpsinair(allowed)?",
)
ALL_JUMPS = (
    "(max|total|allowed)(count)?(of)?jumps?(count)?|jumps?(count)?(max|limit|allowed)|count(of)?jumps",
    "jumps(count)?|jumpcount",
)
DOUBLE_JUMP = (r"\w*(doublejump|jumpdouble)\w*",)
MIN_JUMP_HEIGHT = ("minjumpheight|jumpheightmin|jumpminheight",)
MIN_JUMP_SPEED = (f"minjump{_PUSH}|jump{_PUSH}min|jump(release|cut){_PUSH}",)
CUT_GRAVITY_SCALE = ("lowjump(gravity)?scale|jump(cut|endearly|release)gravityscale",)
COYOTE_TIME = (
    "(max|jump)?coyote(jump)?(time)?(max|window|threshold|length|limit|cooldown)?",
    "coyotewaittime",
    "(jump)?grace(time|period)",
)
COYOTE_FRAMES = ("(max)?coyote(time)?frames",)
COYOTE_MILLISECONDS = ("coyote(time)?(ms|msec|millis|millisec|milliseconds)",)
WALK_SPEED = ("(max)?walk(max)?speed(max)?|speedwalk",)
RUN_SPEED = ("(max)?run(max)?speed(max)?|speedrun",)
PLAIN_SPEED = (
    "max(move|ground|x)?speedx?|(move|ground|x)maxspeed|speedmax",
    "(move|ground|x)speedx?|speedmove",
    "speedx?",
)
SPRINT_SPEED = ("(max)?sprint(max|move)?speed|speedsprint",)
SPRINT_SCALE = ("(sprint|run)(speed)?scale",)
STEP_HEIGHT = ("(max)?(step|stair)(up)?height|maxstepup",)
CROUCH_HEIGHT = ("crouch(collider|hitbox|capsule|controller|collision)?height|(capsule)?heightcrouch",)
CROUCH_SHARE = ("crouchheight(fraction|scale|ratio)|crouchyscale",)
DASH_DISTANCE = ("dash(distance|range)",)
DASH_SPEED = (f"dash({_PUSH}|magnitude)",)
DASH_TIME = ("(max|start)?dash(attack)?time(max)?", "dashlength|dashwaittime")
DASH_DRAG = ("dash(drag|damping)",)
DASH_COUNT = ("max(air)?dash(es|count)|dashcount|count(of)?dash(es|s)(allowed)?",)
WALL_JUMP_HEIGHT = ("walljumpheight",)
WALL_JUMP_SPEED = (f"walljump{_PUSH}?(y|up){_PUSH}?|ywalljump{_PUSH}?", f"walljump{_PUSH}")
WALL_JUMP_PUSH = (
    f"walljump{_PUSH}?(x|push|pushback|kick|side){_PUSH}?|xwalljump{_PUSH}?|wall(push|pushback|kick){_PUSH}?",
)
WALL_JUMP_DRAG = ("walljump(drag|damping)",)
GLIDE_SINK = ("(max)?glide(max)?(fall|sink|descent|terminal|y)speed",)

MOVE_WORDS = {
    "sprint": "sprint",
    "crouch": "crouch",
    "mantle": "mantle|ledge(grab|climb)",
    "wall_jump": "walljump",
    "wall_climb": "wallclimb|climbwall",
    "dash": "dash",
    "glide": "glide",
}
"""By component. Any name with these in it shows that the player has the move."""
_TOPICS = ("walljump", "coyote", "dash", "sprint", "crouch", "glide", "jump", "walk", "run", "move")
_ELSEWHERE = Words(
    "camera cam look weapon gun bullet projectile anim animator animation audio sound hud ui fx effect particle "
    "grenade launcher shoot attack trail swim water fly ladder strafe"
)
_OWN_STATS = Words("settings stats data config controller motor physics state script component")


def plain(name: str) -> str:
    """The form in which a name is matched."""
    return "".join(_WORDS.get(word, word) for word in split(name) if word not in _FILLERS)


def is_about_something_else(owner: str) -> bool:
    """For the name of a script, a node or a group of settings."""
    return not _ELSEWHERE.isdisjoint(split(owner))


def is_fall_damage(script: str) -> bool:
    """The exported script is on the player too. It knows of gliding, say, whether or not the player glides."""
    return split(script) == ("fall", "damage")


def is_about_moving(name: str) -> bool:
    return bool(re.search("gravity|jump|speed|dash|coyote|tile", plain(name)))


def spellings(name: str, owner: str, is_on_body: bool) -> list[str]:
    """What a setting may be matched as. In a node or a group called Dash, `speed` is the dash's speed."""
    *groups, last = name.split(".")
    if groups and last in ("x", "y", "z"):
        last = f"{groups.pop()}_{last}"
    own = plain(last)
    is_vague = rank(own, (*PLAIN_SPEED, "speedy")) is not None
    if any(is_about_something_else(each) or (is_vague and "air" in split(each)) for each in groups):
        return []
    if groups and own == "g":  # of a colour
        return []
    around = plain(groups[-1] if groups else owner)
    topic = next((each for each in _TOPICS if each in around), "")
    if topic and not any(each in own for each in _TOPICS) and (groups or topic != "move" or not is_on_body):
        return [topic + own] + [own] * ("gravity" in own or "fall" in own or topic == "move")
    return [own] if is_on_body or not is_vague or not _OWN_STATS.isdisjoint(split(owner)) else []


def rank(spelling: str, meaning: Meaning) -> int | None:
    """0 for the surest of its patterns. None if it has another meaning."""
    return next((place for place, pattern in enumerate(meaning) if re.fullmatch(pattern, spelling)), None)
