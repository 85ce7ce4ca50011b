"""Time the commands that users type, on one core, with one repeat of the folds."""

import argparse
import csv
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

from tests.bench.command_inputs import INPUTS, METHODS, SIMULATED, cohorts_of, scoring_of
from tests.data import DATA, REPOSITORY

COLUMNS = ["input", "command", "cpu_seconds", "wall_seconds", "peak_mb", "note"]
CRCSIG = [str(Path(sys.executable).with_name("crcsig"))]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(REPOSITORY / "Snakefile")]
SNAKEMAKE += ["--cores", "1"]


def commands(name, methods):
    """Each command's label and arguments, in an order in which none repeats another's work."""
    run = ", ".join(f"timed_{method}" for method in methods)
    snakemake = [*SNAKEMAKE, "--configfile", "config.yaml", "--config", f"run=[{run}]", "--nocolor"]
    yield "snakemake --dry-run", [*snakemake, "--dry-run"]
    yield "crcsig check", [*CRCSIG, "check", "config.yaml"]
    cohorts = [f"out/cohorts/{cohort}/expression.parquet" for cohort in cohorts_of(name)]
    yield "snakemake: cohorts", [*snakemake, *cohorts]
    for method in methods:
        yield f"snakemake: {method}", [*snakemake, f"timed_{method}"]
        model = f"out/analyses/timed_{method}/model.json"
        yield f"crcsig score: {method}", [*CRCSIG, "score", model, *scoring_of(name)]
    if len(set(methods) - {"max_logistic"}) > 1:
        yield "snakemake: leaderboard", [*snakemake, "leaderboard"]
    yield "snakemake: report", snakemake
    if "ccsc" in methods:
        cells = ["--configfile", "cells.yaml", "--until", "ccsc_cells"]
        yield "snakemake: single cells", [*SNAKEMAKE, *cells]


def measure(arguments, folder, limit):
    """CPU seconds of all its processes, wall seconds, MB of the largest, and what went wrong."""
    pools = {f"{pool}_NUM_THREADS": "1" for pool in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
    environment = os.environ | pools | {"CRCSIG_DATA": str(DATA)}
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(
            arguments, cwd=folder, env=environment, stdout=output, stderr=output, process_group=0
        )
        alarm = threading.Timer(limit, os.killpg, (process.pid, signal.SIGTERM))
        alarm.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        except KeyboardInterrupt:
            os.killpg(process.pid, signal.SIGTERM)
            raise
        finally:
            alarm.cancel()
        wall, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        if process.returncode:
            output.seek(0)
            print(output.read()[-3000:], file=sys.stderr)
            return ["", "", "", f"stopped after {limit:g} s" if wall >= limit else "failed"]
    peak = usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return [f"{usage.ru_utime + usage.ru_stime:.1f}", f"{wall:.1f}", peak, ""]


def rows(name, folder, options):
    if name not in SIMULATED and not DATA.is_dir():
        yield [name, *[""] * 4, "skipped: no real data: set CRCSIG_DATA"]
        return
    writer = [sys.executable, "-m", "tests.bench.command_inputs", name, str(folder)]
    subprocess.run(writer, cwd=REPOSITORY, check=True)
    about = "{:,} x {:,}, simulated".format(*SIMULATED[name]) if name in SIMULATED else "TCGA-COAD"
    for label, arguments in commands(name, options.methods):
        yield [about, label, *measure(arguments, folder, options.limit)]


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.bench.commands", description=__doc__)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=INPUTS)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--limit", type=float, default=3600, help="wall seconds for one command")
    parser.add_argument("--keep", type=Path, help="a new folder for the runs and their jobs' logs")
    parser.add_argument("--out", type=Path, default=Path("results/commands.tsv"))
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists, and finished runs would take no time")

    options.out.parent.mkdir(parents=True, exist_ok=True)
    finished = True
    with tempfile.TemporaryDirectory() as scratch, options.out.open("w", buffering=1) as file:
        table = csv.writer(file, delimiter="\t", lineterminator="\n")
        table.writerow(COLUMNS)
        print(*COLUMNS, sep="\t", flush=True)
        for name in options.inputs:
            for row in rows(name, Path(options.keep or scratch).resolve() / name, options):
                table.writerow(row)
                print(*row, sep="\t", flush=True)
                finished &= not row[-1].startswith(("failed", "stopped"))
    return 0 if finished else 1


if __name__ == "__main__":
    sys.exit(main())
