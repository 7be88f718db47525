"""Lexical knowledge, and inference between sentences with it."""
