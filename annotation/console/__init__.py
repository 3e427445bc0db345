from annotation.console.overview import panel

__all__ = ["panel"]
