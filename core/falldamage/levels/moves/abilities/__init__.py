"""One module for each thing that the player can do. None imports another, and none decides that a move succeeds.

    ability             what a module may offer
    jump, air_jump      stretches of flight
    ladders, rides      footings besides the floor, and take-offs from them
    pads                what catches the body, and the stretch that it is thrown on
    swimming            water as a footing
    known               the list of them

An ability offers take-offs and stretches. The sweep flies them, and what the bodies pass over becomes moves.
"""
