from dataclasses import asdict

from analysis.audio.sound import Sound
from analysis.audio.wav import write_wav
from analysis.conditions.estimation import estimate
from analysis.conditions.excerpts import RATE_HZ, evenly, excerpts, probes
from analysis.conditions.fairness import check_simulation
from analysis.conditions.simulation import simulate
from analysis.sources import Side
from cases import audit
from cases.conditions import choosing, library
from cases.jobs.runner import Work
from cases.models.conditions import Simulation


def run(work: Work) -> None:
    simulation, runtime = Simulation.objects.get(job=work.job), work.runtime(with_model=False)
    marked = list(simulation.samples.select_related("recording"))
    exhibits = [sample.source() for sample in marked]
    side: Side = "known" if marked[0].recording.role == "known" else "questioned"
    members = simulation.population.members()
    population = [m.source for m in members if not m.condition] or [m.source for m in members]
    found = estimate(exhibits, population, runtime)
    recipe = simulation.steps or found.recipe
    library.stock([recipe], exhibits, runtime.cache)
    work.progress("Comparing the simulation with the exhibit", 0.0)
    checks = [check_simulation(exhibit, recipe, population, runtime, side) for exhibit in exhibits]
    heard = [
        Sound(excerpts(exhibit, 1, RATE_HZ, runtime.cache)[0], RATE_HZ) for exhibit in exhibits
    ]
    dry = evenly(probes(population, RATE_HZ, runtime.cache), choosing.EXAMPLES)
    heard += [
        simulate(Sound(x, RATE_HZ), recipe, seed, runtime.cache) for seed, x in enumerate(dry)
    ]
    with work.commit():
        for number, sound in enumerate(heard):
            write_wav(choosing.example_path(simulation, number), sound)
        simulation.recipe, simulation.estimate = recipe.as_json(), asdict(found)
        simulation.checks = [asdict(check) for check in checks]
        simulation.save(update_fields=["recipe", "estimate", "checks"])
        audit.record(
            None,
            "conditions.result",
            f"stored recipe {simulation.pk} and its check against the exhibit",
            case=simulation.case,
            simulation=simulation.pk,
            sha256=recipe.key,
        )
