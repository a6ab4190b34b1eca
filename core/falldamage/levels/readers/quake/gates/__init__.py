"""What opens each door of a brush map: keys, buttons and triggers, and whatever passes their signal on."""
