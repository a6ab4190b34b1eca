"""What the lists, the table of roles and the cards say of a gate."""

from falldamage.errors import quote
from falldamage.levels.markers import Gate, Lock
from falldamage.model.levels import Role
from falldamage_editor.state.level.gates import LevelGates


def _share(lock: Lock) -> str:
    count = len(lock.openers)
    return "all of" if lock.needs == count else "any of" if lock.needs == 1 else f"{lock.needs} of"


def _spelt_out(lock: Lock) -> str:
    names = (f"({_spelt_out(each)})" if isinstance(each, Lock) else quote(each.name) for each in lock.openers)
    return f"{_share(lock)} {', '.join(names)}"


def keys_needed(lock: Lock) -> str:
    """Such as "any of these 3 keys", before a list of them."""
    if any(isinstance(each, Lock) for each in lock.openers):
        return _spelt_out(lock)
    return f"{_share(lock)} these {len(lock.openers)} keys" if lock.openers[1:] else "this key"


def gate_summary(gate: Gate) -> str:
    """A few words, for a row in a list."""
    keys = list(dict.fromkeys(gate.lock.every_key()))
    if not keys:
        return "Opened by you"
    is_flat = len(keys) == len(gate.lock.openers)
    needs = f"{_share(gate.lock).capitalize()} {len(keys)} keys" if is_flat else f"{len(keys)} keys"
    return needs if keys[1:] else f"Needs {keys[0].name}"


def gate_role(gates: LevelGates, part: str, role: Role) -> str:
    """What is said in place of the role of a gate, or of a door that counts as open. Otherwise empty."""
    if (gate := gates.by_part.get(part)) is None:
        return "Counts as open" * (part in gates.open_doors and role is not Role.MOVING)
    origin = " (yours)" if gate.is_own else " (guess)" * gate.is_guessed
    return ("Moving gate" if role is Role.MOVING else "Gate") + (origin if gate.lock.openers else " (opened)")


def why_gate(gates: LevelGates, part: str) -> str:
    """As a clause. Empty for a part that is neither a gate nor counts as open."""
    if (gate := gates.by_part.get(part)) is None:
        return gates.open_doors[part].reason if part in gates.open_doors else ""
    if not gate.lock.openers:
        return "you opened it"
    return "you gave it keys of your own" if gate.is_own and gates.in_file(part) else gate.reason
