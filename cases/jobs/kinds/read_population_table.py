from dataclasses import asdict

from analysis.phonetics.imported import read_population_table
from cases import storage
from cases.jobs.runner import Work


def run(work: Work) -> None:
    table = work.job.population_table
    work.progress("Reading the table", 0)
    found = read_population_table(storage.path(table.sha256), table.filename, table.criteria)
    with work.commit():
        table.result = asdict(found)
        table.save(update_fields=["result"])
