"""Thin rclpy wrappers: messages and parameters in, one call, messages out."""
