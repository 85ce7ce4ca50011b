# Which results the leaderboard takes from each analysis, and which it must make.

from dataclasses import replace

BOARD = CONFIG.leaderboard
BOARD_FOLDER = f"{RESULTS}/leaderboard"
LEADERBOARD = [f"{BOARD_FOLDER}/exhibits.json"] if BOARD else []


def has_same_fit(name):
    return CONFIG.analyses[name].recipe == BOARD.entries[name].recipe


def reused(name):
    """The analysis, cut down to the results that the leaderboard can take as they are."""
    own = CONFIG.analyses[name]
    if not has_same_fit(name) or own.covariates != BOARD.covariates:
        return None
    validate = {c: e for c, e in own.validate.items() if BOARD.validate.get(c) == e}
    return replace(own, validate=validate)


def lacking(name):
    """The entry, cut down to the results that its analysis does not have."""
    entry, have = BOARD.entries[name], reused(name)
    settings = entry.recipe.settings | WIRING[entry.recipe.method].lean
    return replace(
        entry,
        recipe=replace(entry.recipe, settings=settings),
        validate={c: e for c, e in entry.validate.items() if not (have and c in have.validate)},
        hold_out=not (have and have.hold_out),
    )


def entry_files(wildcards):
    entry = lacking(wildcards.entry)
    return {
        "train": [cohort_file(name) for name in entry.recipe.train],
        "external_cohorts": [cohort_file(name) for name in entry.validate],
        "model": [f"{folder_of(entry)}/model.json"] if has_same_fit(wildcards.entry) else [],
        **WIRING[entry.recipe.method].inputs(entry),
    }


def entry_task(wildcards):
    entry = lacking(wildcards.entry)
    return {
        "recipe": entry.recipe.as_params(),
        "baselines": {
            "covariates": entry.covariates,
            "signature": CONFIG.signature(entry.signature),
        },
        "validate": entry.validate,
        "apparent": reused(wildcards.entry) is None,
        "repeats": EVALUATION["repeats"] if entry.hold_out else 0,
        "folds": EVALUATION["folds"],
        "random_sets": EVALUATION["random_sets"],
    }


def entry_method(wildcards):
    return BOARD.entries[wildcards.entry].recipe.method


def board_files(wildcards):
    files = {"predictions": [], "random": [], "genes": [], "absent": []}
    for name in BOARD.entries:
        if have := reused(name):
            files["predictions"] += prediction_files(have)
            files["random"] += map(random_file, prediction_files(have)[1:])
            folder = f"{folder_of(have)}/predictions"
            files["genes"] += [f"{folder}/genes.{n}.tsv" for n in REPEATS if have.hold_out]
        if lacking(name).hold_out or lacking(name).validate:
            for kind, paths in files.items():
                paths.append(f"{BOARD_FOLDER}/entries/{name}/{kind}.tsv")
    files["train"] = [cohort_file(name) for name in BOARD.train]
    return files | {"external_cohorts": [cohort_file(name) for name in BOARD.validate]}


def board_settings(wildcards):
    entries = [replace(lacking(name), validate=BOARD.validate) for name in BOARD.entries]
    names = needed_cohorts(entries) + [source.name for source in needed_sources(entries)]
    return {
        "train": BOARD.train,
        "endpoint": BOARD.endpoint,
        "validate": BOARD.validate,
        "covariates": BOARD.covariates,
        "entries": list(BOARD.entries),
        "refitted": [name for name in BOARD.entries if not has_same_fit(name)],
        "evaluation": EVALUATION,
        "seed": CONFIG.given["seed"],
        "standings": {name: CONFIG.standing(name) for name in names},
    }
