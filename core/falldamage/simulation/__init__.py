"""What a fall costs: the rule, flight, tracker, health and routes."""
