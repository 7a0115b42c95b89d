"""A concept's gallery of sounds, and finding the sounds that are like one."""
