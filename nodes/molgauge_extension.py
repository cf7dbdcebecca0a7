"""The module that KNIME imports, as `knime.yml` says."""

from molgauge import Registry
from molgauge_knime.adapter import register
from molgauge_knime.nodes import all_nodes

register(all_nodes(Registry.installed()))
