"""From a recording to bags of boxed, measured sounds."""
