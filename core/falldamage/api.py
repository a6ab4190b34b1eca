"""The public API: what `from falldamage import ...` gives."""

from falldamage.analysis.problems import Problem, find_problems
from falldamage.errors import FallDamageError, InputError, MissingModuleError
from falldamage.files.library import shipped_presets
from falldamage.files.presets import load_preset, save_preset
from falldamage.model.components import AirMove, CharacterMotor, FallDamage, Health
from falldamage.model.damage_curve import CurvePoint, DamageCurve
from falldamage.model.damage_types import STANDARD_TYPES, CustomType, DamageTypes, Resistance
from falldamage.model.drops import NamedDrop, Outcome, Surface
from falldamage.model.modifiers import LandingModifier, LandingModifiers
from falldamage.model.preset import Preset, new_preset
from falldamage.model.variants import Variant
from falldamage.rule.landing import Landing
from falldamage.simulation.drop import DropResult, simulate_drop
from falldamage.simulation.health import HealthState, Hit
from falldamage.simulation.packing import pack_flags, pack_types, unpack_flags, unpack_types
from falldamage.simulation.routes import RouteResult, simulate_routes
from falldamage.simulation.tracker import FallTracker

__all__ = [
    "STANDARD_TYPES",
    "AirMove",
    "CharacterMotor",
    "CurvePoint",
    "CustomType",
    "DamageCurve",
    "DamageTypes",
    "DropResult",
    "FallDamage",
    "FallDamageError",
    "FallTracker",
    "Health",
    "HealthState",
    "Hit",
    "InputError",
    "Landing",
    "LandingModifier",
    "LandingModifiers",
    "MissingModuleError",
    "NamedDrop",
    "Outcome",
    "Preset",
    "Problem",
    "Resistance",
    "RouteResult",
    "Surface",
    "Variant",
    "find_problems",
    "load_preset",
    "new_preset",
    "pack_flags",
    "pack_types",
    "save_preset",
    "shipped_presets",
    "simulate_drop",
    "simulate_routes",
    "unpack_flags",
    "unpack_types",
]
