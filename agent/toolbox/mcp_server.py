"""How the setting `tools` names an MCP server."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, SecretStr, field_serializer, model_validator

from tools.web.addresses import public_url


class McpServer(BaseModel):
    """Either a `command` to start, or the `url` of one that is running."""

    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True, coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] = []
    env: dict[str, SecretStr] = Field(default={}, exclude=True)
    url: str | None = None
    headers: dict[str, SecretStr] = Field(default={}, exclude=True)
    transport: Literal["streamable-http", "sse"] = "streamable-http"

    def __str__(self) -> str:
        return self.command or public_url(self.url or "")

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("an MCP server needs either a command or a url")
        return self

    @field_serializer("url")
    def _without_secrets(self, url: str | None) -> str | None:
        return url and public_url(url)
