"""The bytes between the office and the worker (docs/wire-format.md). It is the twin of the C++ in src/codec."""
