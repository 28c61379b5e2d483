"""Printed text: `comparison` of normal forms decides, `differences` says where, `near_misses` why."""
