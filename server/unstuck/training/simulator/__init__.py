"""The Rookie Simulator: learns from real pairs how beginners break a correct program, and breaks others likewise."""
