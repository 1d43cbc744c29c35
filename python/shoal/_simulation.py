"""Worlds that run together on a device."""

from collections.abc import Iterable

from shoal._bodies import BodyCalls
from shoal._channels import Channel, Channels
from shoal._measures import MeasureCalls
from shoal._modules import ModuleCalls
from shoal._pictures import PictureCalls
from shoal._rules import RuleCalls


class Simulation(BodyCalls, MeasureCalls, ModuleCalls, PictureCalls, RuleCalls):
    """Steps `worlds` copies of a scene together. World i has the scene's seed plus i.

    With a list of scenes, the worlds take them in turn, and by default there is one of each.
    `device` is a number from `devices()`, "cpu" or "gpu". `log` gets what Lua scripts print.

    A world that fails stops, and is flagged in `failed`. `on_failure` says what else happens:
    "warn", the default, gives a ShoalWarning, and raises only if no world is left; "raise" raises
    for any; and "flag" does neither.

    Calls that take `worlds` take None for all, their numbers, or a mask. A simulation belongs to
    one thread at a time; others run while it steps.
    """

    def channels(
        self, actions: Iterable[Channel] = (), observations: Iterable[Channel] = ()
    ) -> Channels:
        """Declares the columns of one array of actions and one of observations.

        Each channel is a kind, such as "motor_position" or "sensor", or (kind, module, part). A
        module or a part that is None or left out stands for all that the kind applies to.
        """
        return Channels(self, actions, observations)
