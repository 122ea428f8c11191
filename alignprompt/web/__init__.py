"""Local web servers: what they all share, and the interfaces that they speak."""
