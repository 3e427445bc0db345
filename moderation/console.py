from moderation import serving
from mutirao.console import Panel


def panel() -> Panel:
    return Panel("moderation/panel.html", {"run": serving.current_run()})
