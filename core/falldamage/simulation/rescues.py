"""The moves that end a fall just above the floor, and so make its height not matter."""

from falldamage.model.names import listed
from falldamage.model.preset import Preset
from falldamage.simulation.character import height_rule
from falldamage.simulation.player import Player


def rescue_sentence(preset: Preset) -> str:
    """Such as "A late air jump or a glide survives any drop." It is empty where the character has no such move."""
    player, costs = Player.of(preset), height_rule(preset)

    def ends_well(rise: float) -> bool:
        """The move starts a new fall, from as high as it lifts the body."""
        return not costs.kills(costs.damage_at(rise))

    holds = {
        "a late air jump": player.flight.air_jumps and player.air_jump_ends_fall and ends_well(player.lowest_jump),
        "an upward dash": any(ends_well(up) for _, up in player.dashes if up),
        "a glide": player.glide,
    }
    moves = [move for move, has in holds.items() if has]
    return f"{listed(moves, joint='or').capitalize()} survives any drop." if moves else ""
