"""The tools that the model gets. To add one, write a typed function with a docstring."""

from smolagents import Tool

from tools.base.workspace import Workspace
from tools.files.read import read_document


class ReadFile(Tool):  # type: ignore[misc]
    name = "read_file"
    description = "Returns the text of a file in the working folder."
    inputs = {"path": {"type": "string", "description": "The file's name."}}  # noqa: RUF012
    output_type = "string"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace

    def forward(self, path: str) -> str:
        return read_document(self._workspace.resolve(path), unpack_in=self._workspace.root).text


def default_tools(workspace: Workspace) -> list[Tool]:
    return [ReadFile(workspace)]
