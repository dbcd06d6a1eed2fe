"""Drop-in modules: another scorer's functions, with its arguments, defaults and results."""
