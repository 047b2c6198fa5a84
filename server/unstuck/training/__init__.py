"""Mining, simulation, the torch models and their evaluation."""
