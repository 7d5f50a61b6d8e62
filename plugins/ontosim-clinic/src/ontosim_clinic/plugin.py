"""The hook. Every run of ontosim imports this module, so it imports nothing else until asked."""

import ontosim


@ontosim.hookimpl
def ontosim_commands() -> list[object]:
    from ontosim_clinic.commands import app

    return [app]
