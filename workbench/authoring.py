"""Help with writing an experiment: a file to start from, and the JSON Schema that editors use."""

import json
import re
from pathlib import Path
from typing import Any

from workbench.design import schema
from workbench.design.design import Design
from workbench.design.files import EVOLUTIONS, bundled, read_text
from workbench.design.workbook import WORKBOOKS
from workbench.errors import InputError
from workbench.models.lineup import lineup
from workbench.models.plugins import available
from workbench.storage import write_whole

TEMPLATE = Path(__file__).with_name("template.yaml")
SCHEMA_FILE = "experiment.schema.json"


def json_schema(stimuli: bool = False) -> dict[str, Any]:
    document = (schema.StimulusSet if stimuli else schema.Experiment).model_json_schema()
    if not stimuli:
        models = available()
        parameters = {name: model.model_json_schema() for name, model in models.items()}
        for name, own in parameters.items():
            for prefix, field in {**models[name].by_feature, **models[name].by_category}.items():
                number = {"type": "number", "description": field.description}
                own.setdefault("patternProperties", {})[f"^{prefix}_"] = number
            own["properties"]["model"] = {
                "const": name,
                "description": "the model that a label of your own stands for",
            }
        document["properties"]["models"] |= {
            "properties": {name: {"anyOf": [own, {"type": "null"}]} for name, own in parameters.items()},
            "additionalProperties": {"anyOf": [own | {"required": ["model"]} for own in parameters.values()]},
        }
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | document


def new(name: Path, original: str | None = None) -> list[Path]:
    """Write NAME.yaml, with copies of the files that it names in NAME_files. Nothing is overwritten."""
    path = name if name.suffix in (".yaml", ".yml") else Path(f"{name}.yaml")
    if original in bundled(EVOLUTIONS):
        if path.exists():
            raise InputError(f"{path} exists; choose another name")
        write_whole(path, bundled(EVOLUTIONS)[original].read_bytes())
        return [path]
    design = Design.read(original or TEMPLATE)
    source = design.source
    if source.path is None:
        raise InputError(f"{original}: start from a YAML file or a bundled name, not from a saved run")
    lineup(design)  # reads the files that its models name
    folder, copies = path.with_name(f"{path.stem}_files"), dict[Path, Path]()
    for file in dict.fromkeys(source.used.values()):
        own = f"{file.stem}.csv" if file.suffix.lower() in WORKBOOKS else file.name
        clash = any(copy.name == own for copy in copies.values())
        copies[file] = folder / (f"{len(copies)}_{own}" if clash else own)
    texts = {}
    for file, copy in ({source.path: path} | copies).items():
        text = without_modeline(read_text(file))
        for (beside, written), target in source.used.items():
            if beside == file.parent and file.suffix in (".yaml", ".yml"):
                text = _redirect(text, written, copies[target].relative_to(copy.parent).as_posix())
        for (beside, written), target in source.linked.items():
            text = _redirect(text, written, target.as_posix()) if beside == file.parent else text
        texts[copy] = text
    texts[path] = f"# yaml-language-server: $schema={SCHEMA_FILE}\n{texts[path]}"
    for taken in filter(Path.exists, texts):
        raise InputError(f"{taken} exists; choose another name")
    if not path.with_name(SCHEMA_FILE).exists():
        texts[path.with_name(SCHEMA_FILE)] = json.dumps(json_schema(), indent=1) + "\n"
    for copy, text in texts.items():
        write_whole(copy, text.encode())
    return list(texts)


def without_modeline(text: str) -> str:
    """The line that tells an editor where the schema is holds only where the file first lay."""
    return re.sub(r"(?m)^# yaml-language-server:.*\n", "", text)


def _redirect(text: str, old: str, new: str) -> str:
    """Change a file's name in the text itself, which keeps the comments."""
    name = new if re.fullmatch(r"[\w./-]+", new) else json.dumps(new, ensure_ascii=False)
    key = r"\b(?:stimuli|images|items|human|file|generator):\s+(?:&\S+\s+)?"
    return re.sub(rf"({key})(['\"]?){re.escape(old)}\2(?=[\s,}}]|$)", lambda found: found[1] + name, text)
