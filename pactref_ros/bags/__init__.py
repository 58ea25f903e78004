"""Dialogues as rosbag2 files."""
