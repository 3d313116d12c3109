"""The base of every typed config."""

import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from negbench.errors import InputError, unknown

Count = Annotated[int, Field(ge=1, le=65_536)]


class Settings(BaseModel):
    """Frozen settings that refuse unknown keys, so that a typo stops a run before it starts."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )

    @classmethod
    def parse(cls, owner: str, values: Mapping[str, Any]) -> Self:
        """Validate what a user gave for `owner`, such as the sampler `dns`."""
        for key in values:
            if key not in cls.model_fields:
                raise unknown(f"{owner} setting", key, cls.model_fields)
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            problems = error.errors()
            place = problems[0]["loc"][:1]
            if len(problems[0]["loc"]) > 2 or problems[0]["type"] == "missing":
                inside = ".".join(map(str, problems[0]["loc"]))
                raise InputError(f"Bad {owner}: {inside}: {problems[0]['msg']}.") from None
            causes = " or ".join(
                p["msg"].removeprefix("Value error, ") for p in problems if p["loc"][:1] == place
            )
            setting = f" {place[0]}={reprlib.repr(problems[0]['input'])}" if place else "s"
            raise InputError(f"Bad {owner} setting{setting}: {causes}.") from None
