"""`gaia-agent course`, with one module for each command."""

from argparse import ArgumentParser

from cli.parser import add_commands

COMMANDS = {
    "run": "answer the course's questions; run it again to resume",
    "submit": "send a run's answers to be scored",
    "serve": "host an assignment",
    "grades": "print an assignment's grades as CSV",
    "keys": "print a key for each student",
    "handout": "copy the project for students, without the exercises' solutions",
    "mark": "run the exercises' checks on students' forks or zips, and print a CSV",
}


def add_flags(parser: ArgumentParser) -> None:
    add_commands(parser, __name__, COMMANDS)
