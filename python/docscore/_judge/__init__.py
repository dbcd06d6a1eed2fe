"""A language model's verdicts, through any server that speaks OpenAI's chat completions."""

from .judgement import Judgement
from .outcome import JudgeError
from .run import judge

__all__ = ["JudgeError", "Judgement", "judge"]
