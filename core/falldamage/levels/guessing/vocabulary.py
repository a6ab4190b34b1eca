"""Every English word that is guessed from. What a format itself defines, such as a Quake class, is its reader's.

Words are in lower case and singular. Two or three neighbours in a name also count as one, as in "nofalldamage".
"""

from falldamage.model.levels import Role


class Words(frozenset[str]):
    """Add a new word after the bar. Those before it also put names into keys, so they never change: see `keys`."""

    in_keys: frozenset[str]

    def __new__(cls, text: str) -> "Words":
        words = super().__new__(cls, text.replace("|", " ").split())
        words.in_keys = frozenset(text.partition("|")[0].split())
        return words


def _joined(firsts: str, seconds: str) -> str:
    """Each pair in both orders, as in Level End and End Level."""
    return " ".join(f"{one}{other} {other}{one}" for one in firsts.split() for other in seconds.split())


# Roles. The first line with a word of the name decides.

COLLISION = Words("collision collider collide col collidable")
SOLID = Words("collision collider collide col colonly convcol convcolonly solid | collidable")
FLOORS = Words("ground floor terrain wall platform")
ROLES = [
    (Role.NO_FALL_DAMAGE, Words("nofalldamage nofalldmg nofall nodamage softlanding safelanding cushion haystack")),
    (Role.IGNORE, Words("nocollision nocollide nocol noclip nonsolid navmesh skybox skydome illusionary")),
    (Role.KILL, Words("kill killing killz killzone killbox killplane killvolume death deathzone deadly lethal")),
    (Role.KILL, Words("instakill lava slime acid hazard spike donttouch outofbounds | trap magma")),
    (Role.WATER, Words("water waterfall liquid ocean sea lake river pond")),
    (Role.ONE_WAY, Words("oneway jumpthrough jumpthru passthrough dropthrough semisolid")),
    (Role.SOLID, SOLID),
    (Role.LADDER, Words("ladder")),
    (Role.IGNORE, Words("trigger decal decor decoration background foreground parallax")),
    (Role.SOLID, FLOORS),
]
TRAPS = Words("trap")
TRICKS = Words("trigger moving falling floor platform")
"""A trap with one of these words sets something off or gives way, and is not itself deadly."""
CLIMBED = Words("ladder climbable climb vine rope")
"""Only of what is not solid."""
AREA_ROLES = [
    (Role.KILL, Words("killer dead die void abyss bottomless gameover falldetector resetplayer | danger")),
    (Role.WATER, Words("swim swimming pool underwater")),
]
"""An area does something to the player, so more words tell."""
LIQUIDS = [(Role.KILL, Words("lava slime acid toxi")), (Role.IGNORE, Words("tele portal laser"))]
PITS = Words("fall pit reset")
"""An area kills only if this is its whole name."""
RESPAWNS = Words("respawn respawner")
PLACES_TO_RESPAWN = Words("point checkpoint savepoint flag set item pickup")
"""A Respawn Zone kills, and a Respawn Point is where the player then comes back."""
MOVING = Words("moving mover elevator lift movingplatform")
NOT_MOVING = Words("shaft wall frame button switch rail room hall door cable stop")
"""These stand still around a lift."""
NOT_RIDDEN = Words("saw sawblade buzzsaw blade crusher")
PLATFORM = Words("platform")
DOORS = Words("door")
NOT_DOORS = Words("trap floor frame")

# Springs. None of these words is in a key.

_PADS = "pad platform block board plate mushroom shroom"
SPRINGS = Words(
    f"| trampoline trampolin bouncer bouncy updraft updraught springboard springpad springjump jumpspring launchpad "
    f"jumppad jumpingpad jumperpad jumpmushroom {_joined('bounce bouncing', _PADS)}"
)
MAYBE_SPRINGS = Words("| spring bounce")
"""Only in a name that says nothing else, unlike Spring Forest, Hot Spring and Spring Arm."""
BLOWERS = Words("| fan launcher")
"""The same, and only of what is not solid. A solid one is a ceiling fan or a gun."""
SPRING_TRAITS = Words(
    f"| {_PADS} is jump player up down side wall horizontal vertical diagonal big small large high low strong weak "
    "super green yellow orange pink purple clone copy variant idle script body static"
)
SEASONAL = Words("| tiles layer group")
"""Spring Tiles are a season's."""
SPRING_PIECES = Words("| piece cube cylinder coil mat hitbox hit sensor detector detection shape")
"""What a piece inside a spring may be called."""
SPRING_MOUNTS = Words("| base frame leg stand support mount ball")
"""These hold a spring, or bounce themselves."""
REFILLS = Words(f"| {_joined('dash jump', 'refill recharge reset refresh restore crystal orb')} extradash redash")
MAYBE_REFILLS = Words("| refill")
"""Only in a name that says nothing else, unlike Ammo Refill."""

# What else a name may hold.

NAMESAKES = Words("lava slime acid magma hazard water waterfall liquid ocean sea lake river pond ladder vine rope")
"""What stands near one of these is named after it. A Lava Rock is a rock, while a Spike Platform has spikes."""
BUILT = Words(
    "tower tank pipe wheel mill bridge bed bank shore side cliff rock stone brick concrete wall stair ramp roof "
    "platform pillar"
)
PLACES = Words("house room hall cave temple level island | cavern castle dungeon valley world")
TERRAIN = Words(
    "pipe brick block crate rock stone dirt bridge ledge cliff stair slope ramp obstacle land roof ceiling pillar "
    "column barrier | tower"
)
"""Likely to be stood on in a side view, though they may be art."""
ART = Words("bg fg back shadow art foreground background parallax")
BACKDROPS = Words("bg fg background foreground parallax decor decoration")
"""Water or a ladder on such a tile layer, with no collision, is only a picture of one."""
_ENEMIES = "enemy enemie monster mob npc"
ENEMIES = Words(_ENEMIES)
CREATURES = Words(f"{_ENEMIES} boss slime | bullet projectile")
ITEMS = Words("item pickup coin potion | powerup collectible collectable weapon ammo loot")
NOT_TERRAIN = Words("entity waterfall camera")
"""In a side view."""
FITTINGS = Words(
    "sign light lamp sound music particle effect label text menu screen ui button "
    "| icon audio sfx vfx hud bottle bucket fake decoy"
)
"""These only show or announce a thing. An Exit Sign is no exit, and a Climb Icon is not climbed."""
MANAGERS = Words("camera | cam manager controller handler system timer counter cutscene")
VOLUMES = Words(
    "camera zone area volume region sensor bound fog sound music ambience reverb light wind checkpoint cutscene "
    "spawn spawner teleport teleporter"
)
"""A game's own class of brush that is not solid."""
CAMERA_BOUNDS = Words("camerabound cameraboundary camerabounding cameralimit cambound confiner")
HOLDERS = Words("trigger entity")
"""A layer of this name says nothing about what is in it."""
FILLERS = Words(
    "zone volume box plane surface brush brushes layer group mesh marker point area info trigger the "
    "| position pos location spot node object prefab tile d"
)
"""These add nothing: a Water Volume is just Water. The d is that of 2D and 3D."""

# Markers.

_LEVELS = "level scene stage map"
PLAYERS = Words("player hero | protagonist")
STARTS = Words(f"start startpoint playerstart playerspawn | starting begin {_joined(_LEVELS, 'start entry entrance')}")
SPAWNS = Words("spawn spawnpoint | spawner")
SPAWNERS = Words("spawner")
"""With no word for the player, it makes something else."""
ENTRANCES = Words("entrance entry")
FIRST_DOORS = Words("main default")
WAYS_BACK = Words("back previous prev")
CHECKPOINTS = Words("checkpoint respawn savepoint coopspawn coopstart deathmatch")
NOT_MARKERS = Words("clip death kill | path waypoint patrol")
QUALIFIERS = Words(
    "secret left right top bottom north south east west red blue one two a b p main default initial first"
)
"""These tell markers of one kind apart."""
GOALS = Words(
    "exit goal finish finishline levelend endlevel endoflevel levelexit levelcomplete nextlevel nextscene victory "
    f"flagpole | goalpost nextstage nextmap {_joined(f'{_LEVELS} game', 'end ending finish clear complete')}"
)
LEVEL_CHANGERS = Words(
    "changelevel loadscene changescene loadlevel sceneloader levelloader scenechanger levelchanger scenetransition "
    f"leveltransition | {_joined(_LEVELS, 'change changer load loader switch switcher transition door portal warp')}"
)
"""A goal if the player can touch it. Otherwise it is the manager that does the loading."""
ENDS = Words("end ending win flag endflag")
"""Too common to count inside a longer name, as in Dead End."""
PORTALS = Words("teleport teleporter portal warp")
DOORWAYS = Words("door exit")
"""One of these that points at another object leads there."""
WAYS_OUT = Words("door portal")
"""The only one in a level that has no other goal."""
NOT_GOALS = Words("teleport teleporter portal pipe ladder water")
"""These have an exit of their own."""

# Doors, and what opens them. None of these words is in the key of a part.

GATES = Words("| door gate portcullis")
KEYS = Words("| key keycard passcard")
CARDS = Words("| card")
"""A key only with a colour, or with one of `ACCESS`."""
ACCESS = Words("| key access security id")
SWITCHES = Words("| switch lever button pressureplate pressurepad")
TRIGGERS = Words("| trigger plate sensor opener activator terminal console valve crank")
"""These are too common to count unless they point at a door."""
LOCKS = Words("| lock locked padlock keyhole")
BLOCKS = Words("| block brick wall barrier")
"""A Lock Block and a Key Block are doors."""
BARRIERS = Words("| wall barrier blocker blockade bar fence shutter forcefield")
"""One of these that stands upright is a door if a switch points at it."""
HATCHES = Words("| hatch trapdoor grate")
"""The same, however it lies."""
BRIDGES = Words("| bridge drawbridge")
COLOURS = Words(
    "| red blue green yellow orange purple pink violet cyan magenta black white grey brown "
    "gold silver bronze copper brass iron"
)
SPELLINGS = {"golden": "gold", "gray": "grey", "color": "colour"}
NEAR_A_DEVICE = Words(
    "| frame arch way doorway post pillar column wall floor handle knob hinge bell mat hole slot holder ring board "
    "spawn spawner position pos target destination path waypoint prompt hint image sprite count binding chest "
    "shadow room hall house area puzzle group container shard fragment platform ledge tower bridge stair ramp roof "
    "pedestal ground island"
)
"""After the word for a door or a key, these name something else: a Door Frame is no door, and a Tower Door is one."""
BEFORE_NO_DOOR = Words("| wall floor trap frame cabinet cupboard closet locker fridge oven car logic")
NO_DEVICES = Words(
    "| ui hud gui menu canvas inventory icon camera cam manager fake decoy piano input keyboard animation tutorial "
    "gravity weapon keystone"
)
"""Anywhere in its name. A key under a parent with one of `SCREENS` in its name is only a picture of one."""
SCREENS = Words("| ui hud gui menu canvas inventory camera")
SHOTS = Words("| shoot shot shootable bullet arrow")
"""A switch with such a name is not worked by touch."""
OPEN = Words("| open opened unlocked")
OPENS = Words("| open opens unlock unlocks")
SHUTS = Words("| close closes closing closer shut slam lock arena ambush trap")
"""What a trigger does to a door, where that is not to open it."""
UNTELLING = Words(
    "| sm pf bp prop env obj model clone copy variant instance script body static collider collision col item pickup "
    "collectible collectable entity entities controller behaviour behavior new big small large left right top bottom "
    "front back middle up down upper lower horizontal vertical closed sliding slide double single cube"
)
"""A key and a door may share these by chance."""

# The properties of doors and of what opens them.

NEEDS = Words("| require required requirement need needed depend with by wait opener activator source")
CONDITIONS_TO_OPEN = Words("| require need waitfor waitsfor")
IDS = Words("| id channel colour link group circuit signal number index name")
TARGETS = Words("| target open opens unlock unlocks activate activates toggle toggles control controls")
CONTENTS = Words("| type kind subtype name item content contain")
"""The value says what a pickup is, or what a chest holds."""
AMOUNTS = Words("| count amount total num keys switches buttons levers")
IN_FIELDS = Words(
    "| is m to of on a for type kind item start initially opened unlocked activated triggered energy power"
)
"""These add nothing to the name of such a property."""
MODES = Words("| mode control logic operator condition combine")
WHETHER_ALL = {"and": True, "all": True, "or": False, "any": False}
"""The values of a property with one of `MODES` in its name."""
NO_IDS = Words("| none null nil no nothing default player open close interact use action submit jump up")
"""Such a value is unset, or names an animation, an input or a tag."""

# Characters in an engine's scene.

CHARACTERS = Words("enemy monster npc boss")
CONTROLLED = Words("firstperson thirdperson fpscontroller charactercontroller")
MAYBE_CONTROLLED = Words("character controller fps tps")
NOT_PLAYERS = Words("enemy enemie npc mob monster ai bullet projectile ragdoll ghost kill damage hurt follow detector")

# The names of properties.

DESCRIBING = Words("type kind role collision material surface tag sprite image texture")
"""The value says what the thing is."""
KINDS = Words("type kind subtype entity")
CONDITIONS = Words("require need immune ignore check avoid resist")
"""A switch such as requireOnGround or immuneToLava says nothing of what the thing is."""
LINKS = Words("target dest destination to link exit path line route track end teleportto moveto")
"""The value is another object."""
LEVELS = Words(f"{_LEVELS} room")
PIECES = Words("scene room")
"""By itself, such a property may as well name a piece of this level."""
ONWARD = Words("next target to load destination dest new goto connected")
REFERENCES = Words("name path file index")
"""A property names the next level by one of `LEVELS`, with nothing but these and `ONWARD` around it."""
SPAWNING = Words(f"type kind entity prefab scene max count amount rate interval {_joined(_ENEMIES, 'type id')}")
"""A spawn that has such a property makes something else than the player, unless the value says player."""

# The settings of a script.

WAYPOINTS = Words("waypoint")
MOVE = Words("move")
STOPS = Words("waypoint point node path target destination pos position start end stop")
OFFSETS = Words("local offset move movement delta distance travel")
NOT_STOPS = Words("speed velocity direction dir rotation scale size axis world player check")
ROUTES = Words("waypoint move movement travel destination end target")
PATHS = Words("path")
TRAVELS = Words(
    "offset moveoffset moveto moveby movedistance movement travel traveloffset endoffset targetoffset displacement "
    "distance"
)
