"""The finance commands."""

import argparse
from pathlib import Path

from cli.options.common import Commands, add_command, add_model_flags, positive
from cli.options.runs import add_run_flags


def add_commands(commands: Commands) -> None:
    extract = add_command(
        commands,
        "extract",
        "cli.extract",
        "read the figures of financial reports, and optionally save them to Excel",
    )
    extract.add_argument("pdfs", metavar="PDF", nargs="+", help="files, folders or fsspec URLs")
    extract.add_argument(
        "--xlsx", metavar="BOOK", help="the path or URL of a workbook to create or update"
    )
    extract.add_argument(
        "--show",
        metavar="DIR",
        type=Path,
        help="save pictures of the statements in DIR, with the cells outlined",
    )
    extract.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        help="files to read at a time (default: one per core, up to 4)",
    )
    extract.add_argument("--statements", action="store_true", help="print the whole statements too")
    extract.add_argument(
        "--headers",
        choices=("ja", "en"),
        help="the language of the 16 key figures' names (default: ja; an existing workbook keeps "
        "its language)",
    )
    extract.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=positive,
        help="the time limit for each file (default: 600)",
    )
    _add_method_flags(extract)

    evaluate = add_command(
        commands,
        "eval-extraction",
        "cli.evaluate_extraction",
        "score the extraction; run it again to resume",
    )
    evaluate.add_argument(
        "truth",
        metavar="TRUTH",
        type=Path,
        help="TSV, CSV, JSON or JSONL with file_name and ground_truth",
    )
    evaluate.add_argument(
        "--pdfs",
        metavar="DIR",
        help="the reports' folder or fsspec URL (default: the folder of TRUTH)",
    )
    add_run_flags(evaluate)
    _add_method_flags(evaluate)


def _add_method_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("extraction")
    group.add_argument(
        "--method",
        choices=("rules", "model", "hybrid"),
        help="`rules` (the default) needs no model; `hybrid` asks one for what the rules missed",
    )
    group.add_argument(
        "--fields",
        metavar="FILE.yaml",
        type=Path,
        help="a file that defines extra fields to extract",
    )
    group.add_argument("--prompts", metavar="FILE.yaml", type=Path, help="prompts for the model")
    add_model_flags(parser)
