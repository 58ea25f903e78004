"""Settings as described ROS parameters."""

from collections.abc import Mapping

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.exceptions import ParameterException
from rclpy.node import Node

from pactref_ros.errors import UserError
from pactref_ros.settings import S, Setting, Settings, build, describe


def declare(node: Node, group: type[Settings]) -> None:
    for setting in describe(group):
        try:
            node.declare_parameter(setting.name, setting.default, _descriptor(setting))
        except ParameterException as error:
            raise UserError(f"bad setting: {error}") from None


def read(node: Node, group: type[S], changes: Mapping[str, object] | None = None) -> S:
    values = {}
    for setting in describe(group):
        value = (changes or {}).get(setting.name, node.get_parameter(setting.name).value)
        # ROS reads `device:=2` as a number.
        values[setting.name] = str(value) if isinstance(setting.default, str) else value
    return build(group, values)


def _descriptor(setting: Setting) -> ParameterDescriptor:
    # Types are checked by `read`, which also takes `rate:=5` for a float.
    descriptor = ParameterDescriptor(description=setting.description, dynamic_typing=True)
    low, high = setting.minimum, setting.maximum
    if setting.choices:
        descriptor.additional_constraints = "One of: " + ", ".join(setting.choices)
    elif low is not None and high is not None:
        if isinstance(setting.default, float):
            bounds = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [bounds]
        else:
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    return descriptor
