"""What `pactref doctor` finds out about an arm, without moving it."""

import time
from contextlib import closing

from pactref_ros.arm.grbl import CONNECTING, NOT_HOMED, GrblGantry
from pactref_ros.arm.settings import ArmSettings
from pactref_ros.arm.workspace import Workspace
from pactref_ros.errors import UserError


def check_arm(settings: ArmSettings) -> str:
    """What was found, or UserError with the cure. It resets a GRBL board that is not in use."""
    workspace = Workspace(settings)
    if settings.backend != "grbl":
        return f"{settings.backend} arm in the frame {workspace.calibration.frame}"
    with closing(GrblGantry(settings, workspace, time.monotonic())) as gantry:
        while gantry.problem == CONNECTING:
            time.sleep(0.01)
            gantry.update(time.monotonic())
        if gantry.problem != NOT_HOMED:
            raise UserError(gantry.problem)
        return f"GRBL {gantry.version} on {settings.port}, whose travel covers the table"
