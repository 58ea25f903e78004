/**/arm:
  ros__parameters:
    # The simulated gantry, GRBL 1.1, or a JointTrajectory controller. One of grbl, sim, trajectory.
    backend: "sim"
    # File made by `pactref calibrate`, or `sim` for the simulated arm.
    calibration: "sim"
    # Top speed in metres a second; 0 is 0.3 simulated, 0.05 on hardware. From 0 to 10.
    speed: 0.0
    # Metres above the pieces' tops at which the head travels. From 0.005 to 0.5.
    clearance: 0.04
    # Seconds that the magnet takes to hold or to let go. From 0 to 5.
    grip_time: 0.15
    # Turn pieces upright as they are put down, given a rotary axis.
    upright: false
    # Where the head waits, 0-1 from the left. From 0 to 1.
    park_x: 0.5
    # Where the head waits, 0-1 from the top. From 0 to 1.
    park_y: 0.0
    # The head's least x in metres, where it cannot reach the whole table. From -10 to 10.
    x_min: -10.0
    # The head's greatest x in metres, where it cannot reach the whole table. From -10 to 10.
    x_max: 10.0
    # The head's least y in metres, where it cannot reach the whole table. From -10 to 10.
    y_min: -10.0
    # The head's greatest y in metres, where it cannot reach the whole table. From -10 to 10.
    y_max: 10.0
    # Seconds after which a command is too old to carry out. From 0.05 to 10.
    command_age: 1.0
    # Seconds for which a piece counts as just seen. From 0.1 to 10.
    sighting_age: 1.0
    # Seconds of the resolver's silence after which the arm halts. From 0.2 to 10.
    resolver_timeout: 1.0
    # The same for the camera, and for the nodes in `watch`. From 0.2 to 10.
    timeout: 1.5
    # The same for hardware; 0 is 1 for grbl, 0.5 for trajectory. From 0 to 10.
    gantry_timeout: 0.0
    # Nodes that, once they have run, halt the arm by falling silent.
    watch: "asr disfluency recorder"
    # grbl: the serial port, such as /dev/ttyUSB0.
    port: ""
    # grbl: bits a second on the port. From 1200 to 2e+06.
    baud: 115200
    # grbl: the output that switches the magnet (M8 and M9, or M3 and M5). One of coolant, spindle.
    magnet: "coolant"
    # grbl: an A axis turns the magnet, in degrees counter-clockwise.
    rotary: false
    # trajectory: the controller's joints for x, y, z and, if it turns, yaw.
    joints: "x y z"
