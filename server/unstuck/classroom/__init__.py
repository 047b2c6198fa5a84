"""The class server: who may do what, the snapshots that students upload, and the pages that staff see."""
