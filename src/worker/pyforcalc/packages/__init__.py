"""The packages that Python for Calc installs: their use by a worker, and the installer, a process of its own."""
