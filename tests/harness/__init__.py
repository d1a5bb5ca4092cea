"""The runners behind tests/check.py."""
