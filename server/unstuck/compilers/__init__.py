"""gcc, clang and javac behind one interface that returns diagnostics."""
