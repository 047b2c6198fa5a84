"""ACNPR at run time: its input, its output, and the ONNX sessions. The network is in `training.repair`."""
