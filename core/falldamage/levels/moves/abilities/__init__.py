"""One module for each thing that the player can do. None imports another, and none decides that a move succeeds.

    ability                         what a module may offer
    sprint, jump                    ways to take off
    air_jump, dash, glide           stretches that begin in mid-air
    mantle, wall_jump, wall_climb   stretches that begin at a wall
    crouch                          the same stretch with a lower body
    ladders, rides                  footings besides the floor, and take-offs from them
    pads, springs                   what catches the body, and the stretch that it is thrown on
    swimming                        water as a footing
    known                           the list of them

An ability offers take-offs and stretches. The sweep flies them, and what the bodies pass over becomes moves.
"""
