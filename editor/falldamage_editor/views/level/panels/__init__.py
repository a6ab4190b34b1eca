"""What stands around the picture: the answer, the findings, the card, the lists and the setup."""
