"""The live trajectory map and flow diagram in the class server, and the simulated lab that shows them off."""
