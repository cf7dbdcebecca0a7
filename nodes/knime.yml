# Workflows save group_id and name, so neither ever changes.
name: molgauge
group_id: org.molgauge
version: 0.2.0
description: molgauge
long_description: Predict refractive index, boiling point and critical properties from molecular structure.
author: The molgauge authors
vendor: The molgauge authors
license_file: ../LICENSE
extension_module: molgauge_extension
pixi_toml_path: pixi.toml
feature_dependencies:
  - org.knime.features.chem.types
