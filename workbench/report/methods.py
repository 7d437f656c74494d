"""The methods, in words, from a run's record alone. A key that has no phrase is given as the file has it."""

import json
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from workbench.errors import counted
from workbench.fitting.notes import OBJECTIVES
from workbench.models.lineup import UNREMARKABLE
from workbench.report.paper import Figure, Paper, Table
from workbench.report.references import KNOWN, of_sources

type Keys = Mapping[str, Any]

MODELS = {  # each one's name in a paper, and the works to cite
    "cobweb": ("Cobweb", "fisher1987", "maclellan2026"),
    "context": ("the context model", "medin1978", "nosofsky1986"),
    "prototype": ("a multiplicative prototype model",),
    "rational": ("the rational model", "anderson1991"),
    "alcove": ("ALCOVE", "kruschke1992"),
    "sustain": ("SUSTAIN", "love2004"),
    "cobweb3": ("Cobweb/3", "mckusick1990"),
    "cobweb4v": ("Cobweb/4V", "barari2024"),
    "convolutional": ("Convolutional Cobweb", "maclellan2021"),
    "pooled_convolutional": ("the workbench's pooled variant of Convolutional Cobweb", "maclellan2021"),
    "good_tests": ("a learner of good classification tests",),
    "competitive": ("a competitive-learning network",),
    "nearest": ("a nearest-neighbour classifier",),
}
KINDS = {
    "train": "training with feedback",
    "observe": "study without responses",
    "test": "a test without learning",
    "sort": "a free sort",
}
PHRASES = {
    "items": "on the items {}",
    "repeats": "with {} copies of each item in a block",
    "sample": "with {} items drawn for each participant",
    "per_category": "with {} items drawn from each category",
    "exclude": "without the items of {}",
    "hide": "with {} hidden",
    "choices": "with the choices {}",
    "ask": "asking for {}",
    "feedback": "with a chance of {} that the answer was shown",
    "trials": "each of {} trials drawn with replacement",
    "label": "labelled by the tag {}",
    "frequency": "with the frequencies in the tag {}",
    "never_ask": "but never for the feature in the tag {}",
    "correct": "scored against the {} label",
    "groups": "into {} groups",
    "segment": "in segments of {} blocks",
}
ORDERS = {"random": "in random order", "listed": "in a fixed order", "blocked": "blocked by category"}
# The keys of an experiment that have sentences of their own, or no bearing on the methods.
DESCRIBED = {
    "format",
    "title",
    "source",
    "stimuli",
    "participants",
    "seed",
    "models",
    "published",
    "schedule",
}
DESCRIBED |= {"conditions", "counterbalance", "response", "comparisons", "effects", "individual_differences"}


def paper(record: Keys, parts: list[Figure | Table]) -> Paper:
    """`record` is a run.json or a findings.json."""
    if record.get("command") == "evolve":
        return Paper(
            record["configuration"].get("title", record["name"]),
            [_evolution(record), _software(record)],
            parts,
            [KNOWN["valsalam2005"]],
        )
    if command := record.get("command"):
        experiments = record["experiments"]
        title = f"{command.capitalize()}: {', '.join(experiments)}"
        paragraphs = [*(_studied(name, record) for name in experiments), _procedure(record)]
    else:
        own = record["experiment"] | {
            "models": {label: record["experiment"]["models"][label] for label in record["models"]}
        }
        experiments, title = {record["name"]: own}, own.get("title", record["name"])
        paragraphs = [
            f"{_experiment(record['name'], own, True)} {_models(own['models'], record['vary'], {}, ())} {_analysis(own)}"
        ]
    names = (settings["model"] for own in experiments.values() for settings in own["models"].values())
    cited = [KNOWN[key] for name in names for key in MODELS.get(name, ())[1:]]
    cited += of_sources(own["source"] for own in experiments.values() if own.get("source"))
    references = sorted({reference.key: reference for reference in cited}.values(), key=str)
    return Paper(title, [*paragraphs, _software(record)], parts, references)


def _experiment(name: str, spec: Keys, simulated: bool) -> str:
    """`simulated`: its participants were those of the file, and not people with trials of their own."""
    conditions = {name: own or {} for name, own in spec.get("conditions", {}).items()}
    sentences = [
        f"The experiment was “{spec.get('title', name)}”"
        + (f" (source: {spec['source'].rstrip('.')})." if spec.get("source") else ".")
    ]
    if len(conditions) > 1:
        sentences.append(f"It had {len(conditions)} conditions, between participants: {_and(conditions)}.")
    if simulated:
        each = " in each condition" * (len(conditions) > 1)
        sentences.append(
            f"We simulated {counted(spec['participants'], 'participant')}{each} (seed {spec['seed']})."
        )
    for key, describe in ("stimuli", _stimuli), ("schedule", _schedule):
        users: dict[str, list[str]] = {}
        for condition, own in (conditions or {"": {}}).items():
            users.setdefault(describe(own.get(key) or spec[key]), []).append(condition)
        for text, those in users.items():
            sentences.append(f"The {text}." if len(users) == 1 else f"In {_and(those)}, the {text}.")
    if spec.get("counterbalance"):
        sentences.append("Features and their values were counterbalanced over participants.")
    if simulated:
        sampled = spec.get("response") == "sample"
        sentences.append(
            "Responses were drawn by their probabilities."
            if sampled
            else "The response was the likeliest answer."
        )
        for key, spread in spec.get("individual_differences", {}).items():
            kind, sd = ("lognormal", "log_sd") if spread.get("log_sd") else ("normal", "sd")
            sentences.append(
                f"Each participant's {key} was drawn from a {kind} distribution around the model's value, with a "
                f"standard deviation of {spread[sd]:g}{' in its natural logarithm' * (sd == 'log_sd')}."
            )
    sentences += [
        f"Its setting {key} was {_value(value)}." for key, value in spec.items() if key not in DESCRIBED
    ]
    return " ".join(sentences)


def _stimuli(stimuli: Keys) -> str:
    if stimuli.get("images"):
        return f"stimuli were images ({stimuli['images']})"
    features = [f"{name}, {_feature(kind)}" for name, kind in stimuli.get("features", {}).items()]
    text = f"stimuli had {counted(len(features), 'feature')} ({'; '.join(features)})"
    text += f" and the categories {_and(stimuli['categories'])}" if stimuli.get("categories") else ""
    if generated := sum(generator.get("n", 1) for generator in stimuli.get("generate", ())):
        text += f", with {counted(generated, 'item')} generated for each participant"
    return text + (f", and an unlisted feature was {stimuli['unlisted']}" if "unlisted" in stimuli else "")


def _feature(kind: Any) -> str:
    if isinstance(kind, Mapping) and "random" in kind:
        return f"drawn from {counted(kind['random'], 'value')} on each trial"
    return counted(len(kind), "value") if isinstance(kind, list) else _value(kind)


def _schedule(schedule: list[Keys]) -> str:
    return f"schedule was {'; then '.join(map(_phase, schedule))}"


def _phase(phase: Keys) -> str:
    rest = dict(phase)
    kind = next((kind for kind in KINDS if kind in rest), None)
    name = f"{KINDS[kind]} (“{rest.pop(kind)}”)" if kind else "a phase"
    until, order, probe = rest.pop("until", {}), rest.pop("order", "random"), rest.pop("probe", None)
    blocks = "up to " * bool(until) + counted(rest.pop("blocks", 1), "block")
    if isinstance(order, Mapping):
        parts = [
            name,
            f"{blocks} with a share of {order['repeat']:g} of trials in the category of the one before",
        ]
    else:
        parts = [name, f"{blocks} {ORDERS[order]}"]
    parts += [PHRASES.get(key, f"with {key} {{}}").format(_value(value)) for key, value in rest.items()]
    if run := until.get("perfect_blocks"):
        parts.append(f"until {counted(run, 'perfect block')}{' in a row' * (run > 1)}")
    elif until:
        parts.append(f"until an accuracy of {until['accuracy']:g} in one block")
    if until.get("then") == "correct":
        parts.append("after which the remaining trials counted as correct")
    if probe:
        parts.append(f"each block followed by {_phase(probe)}")
    return ", ".join(parts)


def _models(models: Mapping[str, Keys], vary: Keys, fitted: Keys, asked: Collection[str]) -> str:
    """`asked`: the parameters that the user fixed, which are given even at their defaults."""
    sentences = []
    for label, settings in models.items():
        free = [key for key in fitted.get(label, ()) if key in settings]
        fixed = [
            f"{key} = {_value(value)}"
            for key, value in settings.items()
            if key not in ("model", *free)
            and ((key, value) not in UNREMARKABLE or key in asked or f"{label}.{key}" in asked)
            and not {key, f"{label}.{key}"} & vary.keys()
        ]
        clauses = [f"with {_and(fixed)}"] * bool(fixed) + [f"with {_and(free)} fitted"] * bool(free)
        sentences.append(f"{_model(label, settings)} {', and '.join(clauses)}".rstrip())
    text = (
        f"The model was {sentences[0]}."
        if len(models) == 1
        else f"The models, which all met the same trials, were {'; '.join(sentences)}."
    )
    return " ".join([text, *(f"We varied {key} over {_value(values)}." for key, values in vary.items())])


def _model(label: str, settings: Keys) -> str:
    name, *keys = MODELS.get(settings["model"], (f"the model “{settings['model']}”",))
    asides = [f"labelled “{label}”"] * (label != settings["model"]) + [KNOWN[key].citation for key in keys]
    return f"{name} ({'; '.join(asides)})" if asides else name


def _analysis(spec: Keys) -> str:
    text = "Intervals are 95%, over simulated participants: they show simulation error, not human noise."
    if any("human" in comparison for comparison in spec.get("comparisons", {}).values()):
        return f"Fits are correlations between simulated means and human values, over cells. {text}"
    return text


def _studied(name: str, record: Keys) -> str:
    """One experiment of a fit, a comparison or a recovery, with the models as it had them."""
    spec, simulated = record["experiments"][name], "people" not in record
    sentences = [
        _experiment(name, spec, simulated),
        _models(spec["models"], {}, record["fitted"][name], record["fixed"]),
    ]
    if (question := record.get("questions", {}).get(name)) and len(spec["models"]) > 1:
        sentences.append(
            f"To find where the models disagree, we simulated {question['participants']:,} participants of each model "
            "in each condition, with responses drawn by their probabilities, and ranked the items of "
            f"{_and(f'“{phase}”' for phase in question['phases'])} by the total variation between two models' mean "
            f"answer probabilities. The participants needed to tell two models apart with a power of {record['power']:g} "
            "are z²v/m², where z is that normal quantile, and m and v are the mean and variance of the log likelihood "
            "ratio over as many fresh participants. We give the larger number of the two directions."
        )
    return " ".join(sentences)


def _procedure(record: Keys) -> str:
    """Of a fit, a comparison or a recovery."""
    if not any(record["fitted"].values()) and record["command"] == "compare":
        return "No parameter was fitted."
    bic = "BIC is k ln n \N{MINUS SIGN} 2 ln L, for k free parameters and n human answers."
    if record["command"] == "recover":
        sentences = [
            (
                f"For each model we simulated {record['people']:,} people, with parameters drawn between the bounds of the "
                "search and responses drawn by their probabilities, and fitted each person's trials by maximum likelihood."
            )
        ]
    elif "data" in record:
        sentences = [
            (
                f"We fitted the trials of {counted(record['people'], 'participant')} ({record['data']}) by maximum "
                "likelihood, each person separately and in their own order. A person's best model is that of the lowest BIC."
            ),
            bic,
        ]
    else:
        by = f" (objective: {OBJECTIVES[record['objective']]})" if "objective" in record else ""
        sentences = [
            (
                f"We fitted the parameters to the human means{by} on one fixed set of simulated participants, "
                "and report fits on a fresh set, from the next seed."
            )
        ]
        sentences += [bic] * (record.get("objective") == "likelihood")
    sentences.append("The search was a scan within bounds, followed by Nelder–Mead from its best points.")
    if record.get("cross_validate"):
        sentences.append(
            f"Cross-validation left out levels of {record['cross_validate']}, in up to {record['folds']} folds."
        )
    return " ".join(sentences)


def _evolution(record: Keys) -> str:
    settings = (
        f"{key} {_value(value)}"
        for key, value in record["configuration"].items()
        if key not in ("format", "title", "source")
    )
    return (
        "We evolved generators of the patterns that a competitive network learns before it sees images, after the idea "
        f"of Valsalam et al. (2005). The settings were {_and(settings)}. Intervals are {record['intervals']}."
    )


def _software(record: Keys) -> str:
    versions = dict(record["versions"])
    own = versions.pop("cobweb-workbench")
    text = f"Simulations used Cobweb Workbench {own} ({', '.join(f'{name} {v}' for name, v in versions.items())})."
    return " ".join(
        [text, *(f"The model “{name}” came from {file}." for name, file in record.get("plugins", {}).items())]
    )


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({'; '.join(f'{key}: {_value(part)}' for key, part in value.items())})"
    if isinstance(value, list):
        return _and(map(_value, value))
    if isinstance(value, float):
        return f"{value:.6g}"
    return value if isinstance(value, str) else json.dumps(value)


def _and(texts: Iterable[str]) -> str:
    *others, last = list(texts) or [""]
    return f"{', '.join(others)} and {last}" if others else last
