"""How a class's code evolved: the trajectory map, the cluster flow diagram and the page that links them."""
