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
    # Made first: once a state has come, the arm has also found where to send its answer.
    service: Any = client.node.create_client(Trigger, "arm/home")
    before = _states(client)
    client.wait(lambda: before and service.service_is_ready(), "an arm node", _ANSWER)
    call = service.call_async(Trigger.Request())
    client.wait(call.done, "the arm's answer", _ANSWER)
    answer = call.result()
    if answer is None or not answer.success:
        raise UserError(answer.message if answer else "the arm did not answer")
    states = _states(client)  # a new subscription gets nothing from before the answer
    client.wait(lambda: states and states[-1] != "homing", "homing to end", _HOMING)
    if not states[-1].startswith("halted: homed"):
        raise UserError(f"the arm is {states[-1]}")
    return states[-1]


def release(client: Client, patience: float = _ANSWER) -> str:
    """Returns the arm's state afterwards."""
    states = _states(client)
    client.wait(lambda: states and _arm_hears_stop(client), "an arm node", _ANSWER)
    client.send("stop", Bool(data=False))
    if not client.waited(lambda: not states[-1].startswith("halted"), patience):
        raise UserError(f"the arm is still {states[-1]}")
    return states[-1]


def _states(client: Client) -> list[str]:
    states: list[str] = []
    client.subscribe(String, "arm/state", lambda message: states.append(message.data), LATCHED)
    return states


def _arm_hears_stop(client: Client) -> bool:
    """Discovery may find the resolver's subscription first."""
    node = client.node
    arms = node.get_publishers_info_by_topic(node.resolve_topic_name("arm/state"))
    hearers = node.get_subscriptions_info_by_topic(node.resolve_topic_name("stop"))
    return bool({arm.node_name for arm in arms} & {hearer.node_name for hearer in hearers})
