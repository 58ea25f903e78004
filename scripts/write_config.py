"""Writes config/*.yaml and docs/parameters.md from the settings' declarations."""

import json
from pathlib import Path

from pactref_ros.bags.settings import ReplaySettings
from pactref_ros.graph import GraphSettings
from pactref_ros.parameter_files import NODE_SETTINGS, settings_of
from pactref_ros.settings import Setting, Settings, describe

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# Launch arguments and parameters

`scripts/write_config.py` writes this page and `config/*.yaml` from the declarations in the code.

The first two tables are launch arguments; `pactref run` takes them as options: `--camera 0`. The
others are the nodes' parameters. Set those in a file of your own, and give it as `params:=FILE`:

```yaml
/**/resolver:
  ros__parameters:
    learning: false
```

Launch arguments win over that file, and that file over `config/` and a bag's recorded settings. A
misspelt name or a bad value is refused before anything starts. Every node also has `use_sim_time`,
and `autostart`, which is false for a node that a lifecycle manager brings up.
"""


def files() -> dict[Path, str]:
    groups = {node: settings_of(node) for node in NODE_SETTINGS}
    tables = {"pactref.launch.py": GraphSettings, "replay.launch.py": ReplaySettings, **groups}
    page = INTRODUCTION + "".join(_table(title, group) for title, group in tables.items())
    configs = {ROOT / "config" / f"{node}.yaml": _yaml(node, g) for node, g in groups.items()}
    return {ROOT / "docs" / "parameters.md": page, **configs}


def _yaml(node: str, group: type[Settings]) -> str:
    lines = [f"/**/{node}:", "  ros__parameters:"]
    for setting in describe(group):
        lines.append(f"    # {setting.description} {_range(setting)}".rstrip())
        lines.append(f"    {setting.name}: {json.dumps(setting.default)}")
    return "\n".join(lines) + "\n"


def _table(title: str, group: type[Settings]) -> str:
    rows = [
        f"| `{s.name}` | `{json.dumps(s.default)}` | {f'{s.description} {_range(s)}'.strip()} |\n"
        for s in describe(group)
    ]
    return f"\n## {title}\n\n| name | default | |\n|---|---|---|\n" + "".join(rows)


def _range(setting: Setting) -> str:
    if setting.choices:
        return f"One of {', '.join(setting.choices)}."
    if setting.minimum is None or setting.maximum is None:
        return ""
    return f"From {setting.minimum:g} to {setting.maximum:g}."


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8")
