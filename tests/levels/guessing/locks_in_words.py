"""The gates of a level as text, to compare with what a test expects."""

from falldamage.levels.markers import Key


def lock_text(lock):
    if isinstance(lock, Key):
        return lock.name
    names = [lock_text(each) for each in lock.openers]
    if len(names) == 1:
        return names[0]
    joint = " or " if lock.needs == 1 else " and " if lock.needs == len(names) else None
    return f"({joint.join(names)})" if joint else f"{lock.needs} of ({', '.join(names)})"


def locks(level):
    """By part. A question mark is for a guess."""
    return {gate.part: lock_text(gate.lock) + "?" * gate.is_guessed for gate in level.gates}
