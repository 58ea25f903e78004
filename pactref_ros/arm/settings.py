"""The arm's settings. Lengths are metres in the calibration's frame."""

from typing import Annotated, Literal

from msgspec import Meta

from pactref_ros.settings import Settings, number

_SIMULATED_SPEED = 0.3  # metres a second: about 3 s for a pick and place
_HARDWARE_SPEED = 0.05


def _limit(which: str) -> Meta:
    return number(f"The head's {which} in metres, where it cannot reach the whole table.", -10, 10)


class ArmSettings(Settings, frozen=True):
    backend: Annotated[
        Literal["sim", "grbl", "trajectory"],
        Meta(description="The simulated gantry, GRBL 1.1, or a JointTrajectory controller."),
    ] = "sim"
    calibration: Annotated[
        str, Meta(description="File made by `pactref calibrate`, or `sim` for the simulated arm.")
    ] = "sim"
    speed: Annotated[
        float, number("Top speed in metres a second; 0 is 0.3 simulated, 0.05 on hardware.", 0, 10)
    ] = 0.0
    clearance: Annotated[
        float, number("Metres above the pieces' tops at which the head travels.", 0.005, 0.5)
    ] = 0.04
    grip_time: Annotated[
        float, number("Seconds that the magnet takes to hold or to let go.", 0, 5)
    ] = 0.15
    upright: Annotated[
        bool, Meta(description="Turn pieces upright as they are put down, given a rotary axis.")
    ] = False
    park_x: Annotated[float, number("Where the head waits, 0-1 from the left.", 0, 1)] = 0.5
    park_y: Annotated[float, number("Where the head waits, 0-1 from the top.", 0, 1)] = 0.0
    x_min: Annotated[float, _limit("least x")] = -10.0
    x_max: Annotated[float, _limit("greatest x")] = 10.0
    y_min: Annotated[float, _limit("least y")] = -10.0
    y_max: Annotated[float, _limit("greatest y")] = 10.0
    command_age: Annotated[
        float, number("Seconds after which a command is too old to carry out.", 0.05, 10)
    ] = 1.0
    sighting_age: Annotated[
        float, number("Seconds for which a piece counts as just seen.", 0.1, 10)
    ] = 1.0
    resolver_timeout: Annotated[
        float, number("Seconds of the resolver's silence after which the arm halts.", 0.2, 10)
    ] = 1.0
    timeout: Annotated[
        float, number("The same for the camera, and for the nodes in `watch`.", 0.2, 10)
    ] = 1.5
    gantry_timeout: Annotated[
        float, number("The same for hardware; 0 is 1 for grbl, 0.5 for trajectory.", 0, 10)
    ] = 0.0
    watch: Annotated[
        str, Meta(description="Nodes that, once they have run, halt the arm by falling silent.")
    ] = "asr disfluency recorder"
    port: Annotated[str, Meta(description="grbl: the serial port, such as /dev/ttyUSB0.")] = ""
    baud: Annotated[int, number("grbl: bits a second on the port.", 1200, 2_000_000)] = 115200
    magnet: Annotated[
        Literal["coolant", "spindle"],
        Meta(description="grbl: the output that switches the magnet (M8 and M9, or M3 and M5)."),
    ] = "coolant"
    rotary: Annotated[
        bool, Meta(description="grbl: an A axis turns the magnet, in degrees counter-clockwise.")
    ] = False
    joints: Annotated[
        str,
        Meta(description="trajectory: the controller's joints for x, y, z and, if it turns, yaw."),
    ] = "x y z"

    @property
    def hardware(self) -> bool:
        return self.backend != "sim"

    @property
    def top_speed(self) -> float:
        return self.speed or (_HARDWARE_SPEED if self.hardware else _SIMULATED_SPEED)
