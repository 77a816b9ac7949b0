"""What is declared about an option."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

METHODS = {
    "rg": "Robust Gram",
    "sg": "skip-gram",
    "cbow": "CBOW",
    "glove": "GloVe",
    "hpca": "Hellinger PCA",
    "svd": "SVD",
    "lsa": "LSA",
}
WINDOW_METHODS = "rg", "sg", "cbow"
AUTOMATIC = -1  # stands for a value that is chosen later, from the corpus or the machine


@dataclass(frozen=True)
class Option:
    default: Any
    help: str
    group: str
    limits: tuple[float, float] | None = None
    choices: tuple[str, ...] = ()
    methods: tuple[str, ...] = tuple(METHODS)
    losses: tuple[str, ...] = ()  # if only some of the window methods' losses use it
    # Other defaults, each under the method, loss or weighting that has it. The last match holds.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    automatic: str = ""  # how the value is chosen, where the default is AUTOMATIC
    needs: str = ""  # another option, without which this one is not used
    file: bool = False  # its value is the name of a file that is read
    in_python: str = ""  # a further type that it takes in Python

    @property
    def kind(self) -> type[Any]:
        """The type of its values. A default of None is for a switch that the corpus decides."""
        return bool if self.default is None else type(self.default)

    def default_for(self, values: Mapping[str, Any]) -> Any:
        chosen = {values.get(name) for name in ("method", "loss", "weighting")}
        matches = (
            v for case, v in reversed(list(self.defaults.items())) if {*case.split()} <= chosen
        )
        return next(matches, self.default)

    def describe_default(self) -> str:
        def shown(value: Any) -> str:
            return (
                self.automatic
                if value in (AUTOMATIC, None)
                else "none"
                if value in ("", ()) or (self.limits and value < self.limits[0])
                else str(value)
            )

        others = (f"for {case} {shown(value)}" for case, value in self.defaults.items())
        return "; ".join([shown(self.default), *others])

    def describe(self, for_methods: bool = True, default: str = "") -> str:
        """The option's meaning, choices and default, and with `for_methods` who uses it."""
        choices = f" One of {', '.join(self.choices)}." if self.choices else ""
        everywhere = self.methods == tuple(METHODS) or not for_methods
        only = "" if everywhere else f" For {', '.join(self.methods)}."
        own = self.describe_default() if for_methods else self.describe_default().split(";")[0]
        return f"{self.help}{choices}{only} Default: {default or own}."

    def type_name(self) -> str:
        """The type of the keyword argument, as it is written in Python."""
        literal = f"Literal[{', '.join(map(repr, self.choices))}]"
        plain = {tuple: "Conditions"}.get(self.kind, self.kind.__name__)
        own = literal if self.choices else "str | PathLike[str]" if self.file else plain
        return " | ".join(filter(None, [own, self.in_python, "None"]))

    def excluded_by(self, values: Mapping[str, Any]) -> str | None:
        """The other option whose value means that this one is not used."""
        if values["method"] not in self.methods:
            return "method"
        if self.needs and not values.get(self.needs):
            return self.needs
        other_loss = self.losses and values.get("loss") and values["loss"] not in self.losses
        return "loss" if other_loss else None


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
