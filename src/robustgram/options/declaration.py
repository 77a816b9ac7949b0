"""What is declared about an option: its default, its limits, its help, and when it is used."""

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
WINDOW_METHODS = "rg", "sg", "cbow"  # these train on the text a window at a time
AUTOMATIC = -1  # stands for a value that is chosen later, from the corpus or the machine


@dataclass(frozen=True)
class Option:
    """One option's declaration, from which its flag, its help and its keyword's type are made."""

    default: Any
    help: str
    group: str  # the heading under which the help lists the option
    limits: tuple[float, float] | None = None  # the least and the most that a number may be
    choices: tuple[str, ...] = ()
    methods: tuple[str, ...] = tuple(METHODS)  # the methods that use the option
    losses: tuple[str, ...] = ()  # the values of --loss that use the option, or empty for all
    # Other defaults, each under the case in which it holds. A case names a method, a loss or a
    # weighting, or several that must all be chosen, as in "rg negative". The last match holds.
    defaults: Mapping[str, Any] = field(default_factory=dict)
    automatic: str = ""  # how the value is chosen, where the default is AUTOMATIC
    needs: str = ""  # another option, without which this one is not used
    file: bool = False  # whether the value is the name of a file that is read
    in_python: str = ""  # a further type that the keyword takes in Python

    @property
    def kind(self) -> type[Any]:
        """The type of the values. A default of None is for a switch that the corpus decides."""
        return bool if self.default is None else type(self.default)

    def default_for(self, values: Mapping[str, Any]) -> Any:
        """The default under the method, loss and weighting in the other options' `values`."""
        selected = {values.get(name) for name in ("method", "loss", "weighting")}
        default = self.default
        for case, value in self.defaults.items():
            if selected.issuperset(case.split()):
                default = value
        return default

    def _describe_value(self, value: Any) -> str:
        """A default value in words. One that lies below the limits turns the option off."""
        if value in (AUTOMATIC, None):
            return self.automatic
        if value in ("", ()) or (self.limits and value < self.limits[0]):
            return "none"
        return str(value)

    def describe_default(self) -> str:
        """All the defaults in words, such as "input; for glove, sum"."""
        descriptions = [self._describe_value(self.default)]
        for case, value in self.defaults.items():
            descriptions.append(f"for {case}, {self._describe_value(value)}")
        return "; ".join(descriptions)

    def describe(self, name_training_methods: bool = True, default: str = "") -> str:
        """The option's meaning, choices and default. A `default` text replaces the declared one.

        With `name_training_methods`, the text also says which methods use the option, and their
        defaults.
        """
        sentences = [self.help]
        if self.choices:
            sentences.append(f"The choices are {', '.join(self.choices)}.")
        if name_training_methods and self.methods != tuple(METHODS):
            sentences.append(f"It applies only to --method {', '.join(self.methods)}.")
        if not default:
            default = (
                self.describe_default()
                if name_training_methods
                else self._describe_value(self.default)
            )
        sentences.append(f"Default: {default}.")
        return " ".join(sentences)

    def type_name(self) -> str:
        """The type of the keyword argument, as it is written in Python."""
        if self.choices:
            types = [f"Literal[{', '.join(map(repr, self.choices))}]"]
        elif self.file:
            types = ["str", "PathLike[str]"]
        elif self.kind is tuple:
            types = ["Conditions"]
        else:
            types = [self.kind.__name__]
        if self.in_python:
            types.append(self.in_python)
        return " | ".join([*types, "None"])

    def excluded_by(self, values: Mapping[str, Any]) -> str | None:
        """The name of another option whose value means that this one is not used, if any."""
        if values["method"] not in self.methods:
            return "method"
        if self.needs and not values.get(self.needs):
            return self.needs
        loss = values.get("loss")
        if self.losses and loss and loss not in self.losses:
            return "loss"
        return None


def flag(name: str) -> str:
    """An option's name on the command line, such as --min-count for min_count."""
    return "--" + name.replace("_", "-")
