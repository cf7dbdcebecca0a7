from molgauge.cli import main

main(prog_name="molgauge")
