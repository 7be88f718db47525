"""The store itself: its state, queries, exports, backups and server."""
