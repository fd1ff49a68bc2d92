"""This package detects a file's format, and reads documents, chats, subtitles and JSON."""
