"""The module that KNIME imports, as `knime.yml` says."""

import logging

from molgauge import Registry
from molgauge_knime.adapter import register
from molgauge_knime.nodes import all_nodes

register(all_nodes(Registry.installed()))

for plugin, errors in Registry.installed().errors().items():
    logging.getLogger("molgauge").warning("Plugin '%s' is broken: %s", plugin, "; ".join(errors))
