"""The gantry's URDF, fitted to a table."""

from pathlib import Path
from xml.etree import ElementTree

from pactref_ros.arm.workspace import Workspace

URDF = Path(__file__).with_name("gantry.urdf")
JOINTS = ("x", "y", "z", "yaw", "magnet")
_RAIL_HEIGHT = 0.13  # metres above the pieces
_OVERHANG = 0.06


def describe(workspace: Workspace) -> str:
    low, high, frame = workspace.low, workspace.high, workspace.calibration.frame
    height = workspace.floor + _RAIL_HEIGHT
    rail = "link[@name='gantry_rail']/visual/"
    changes: dict[str, dict[str, object]] = {
        "link[@name='table']": {"name": frame},
        "joint/parent[@link='table']": {"link": frame},
        rail + "origin": {"xyz": f"{(low.x + high.x) / 2:g} 0.03 {height:g}"},
        rail + "geometry/box": {"size": f"{high.x - low.x + _OVERHANG:g} 0.012 0.02"},
        "link[@name='gantry_carriage']/visual/origin": {"xyz": f"0 0.015 {height:g}"},
        "joint[@name='x']/limit": {"lower": low.x, "upper": high.x},
        "joint[@name='y']/limit": {"lower": low.y, "upper": high.y},
        "joint[@name='z']/limit": {"lower": low.z, "upper": high.z},
    }
    robot = ElementTree.parse(URDF).getroot()
    for path, attributes in changes.items():
        for element in robot.findall(path):
            element.attrib.update({name: str(value) for name, value in attributes.items()})
    return ElementTree.tostring(robot, encoding="unicode")
