"""Words, feedback and commands are reliable and never latched; only states are latched."""

from rclpy.qos import DurabilityPolicy, QoSProfile

EVENTS = QoSProfile(depth=1000)
NEWEST = QoSProfile(depth=1)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
