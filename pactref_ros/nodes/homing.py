"""Homes a running arm node, as `ros2 service call` and `ros2 topic pub` would."""

from typing import Any

from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

from pactref_ros.errors import UserError
from pactref_ros.nodes.client import Client
from pactref_ros.nodes.qos import LATCHED

_ANSWER = 10.0  # seconds
_HOMING = 130.0


def home(client: Client) -> str:
    """Returns the arm's state afterwards."""
    states = client.collect(String, "arm/state", LATCHED)
    service: Any = client.node.create_client(Trigger, "arm/home")
    client.wait(lambda: states and service.service_is_ready(), "an arm node", _ANSWER)
    call = service.call_async(Trigger.Request())
    client.wait(call.done, "the arm's answer", _ANSWER)
    answer = call.result()
    if answer is None or not answer.success:
        raise UserError(answer.message if answer else "the arm did not answer")
    client.wait(lambda: answer.message in (s.data for s in states), "the arm's state", _ANSWER)
    client.wait(lambda: states[-1].data != "homing", "homing to end", _HOMING)
    state: str = states[-1].data
    if not state.startswith("halted: homed"):
        raise UserError(f"the arm is {state}")
    return state


def release(client: Client) -> str:
    """Returns the arm's state afterwards."""
    states = client.collect(String, "arm/state", LATCHED)
    client.wait(lambda: states, "an arm node", _ANSWER)
    client.send("stop", Bool(data=False))
    if not client.waited(lambda: not states[-1].data.startswith("halted"), _ANSWER / 5):
        raise UserError(f"the arm is still {states[-1].data}")
    state: str = states[-1].data
    return state
