"""The bytes between the office and the worker (docs/internals/wire-format.md). Its twin is the C++ in src/codec."""
