"""Prompt templates, one for each job. The part above the `---` line never varies, so that servers can cache it."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str

    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.system}] if self.system else []
        return [*system, {"role": "user", "content": self.user}]


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent)
    return Environment(loader=loader, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


def render(job: str, **values: object) -> Prompt:
    system, _, user = _templates().get_template(f"{job}.txt").render(values).partition("\n---\n")
    return Prompt(system.strip(), user.strip())
