"""The generalization map and the transfer profiles of a run, where its design has them."""

import logging
from collections.abc import Iterator

from workbench.charts import transfer as charts
from workbench.design.design import Design
from workbench.errors import InputError, counted
from workbench.report.paper import Figure, Table
from workbench.results.results import Results
from workbench.transfer import can_map, generalization_map, transfer_items, transfer_profiles

MOST_MAPPED = 100  # participants, who are simulated again


def pictures(results: Results) -> Iterator[Figure | Table]:
    record = results.record
    if record["vary"]:
        return
    try:
        design = Design.read(record["experiment"], min(record["experiment"]["participants"], MOST_MAPPED))
        for phase in transfer_items(design):
            table = transfer_profiles(results, phase)
            yield Figure(f"profiles {phase}", charts.profiles_note(table), charts.profiles(table))
            yield Table(f"profiles {phase}", f"Transfer profiles in “{phase}”.", table)
        if can_map(design):
            found = generalization_map(design, models=record["models"])
            caption = (
                f"Generalization, over {counted(design.spec.participants, 'participant')}. {charts.MAP_NOTE}"
            )
            panels = len(record["models"]) * len(design.groups)
            yield Figure("generalization", caption, charts.generalization(found), wide=panels > 1)
    except InputError as error:  # the saved tables still make a report without the run's plug-ins or images
        logging.getLogger(__name__).warning("A picture of transfer is left out: %s", error)
