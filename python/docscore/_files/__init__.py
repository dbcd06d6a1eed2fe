"""Reading the files that predictions and references are saved in."""

from .dataset import Dataset
from .loading import load
from .table import InputError

__all__ = ["Dataset", "InputError", "load"]
