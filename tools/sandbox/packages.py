"""Which useful packages generated code can import."""

import site
from functools import cache
from importlib.machinery import PathFinder

from tools.base.settings import package_data


@cache
def installed_packages() -> tuple[str, ...]:
    """The installed packages from packages.yaml, as a prompt names them. Nothing is imported.

    Only site-packages is searched, since the sandbox cannot read the rest of `sys.path`.
    """
    folders = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        folders = [*folders, site.getusersitepackages()]
    return tuple(
        name if name == module else f"{name} ({module})"
        for module, name in package_data(__file__, "packages.yaml").items()
        # A folder that an uninstalled package left behind has no origin.
        if (spec := PathFinder.find_spec(module, folders)) and spec.origin
    )
