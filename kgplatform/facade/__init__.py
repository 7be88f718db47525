"""The methods of `Platform`, by subject.

Each imports its job when it is called, so that a program pays only for the libraries that it uses.
"""
