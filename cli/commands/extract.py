"""`gaia-agent extract`."""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from cli.display.figures import show_figures
from cli.flags import add_json_flag, add_method_flags, flag_settings, positive
from cli.terminal import printable, say
from tools.base.errors import GaiaError, InputError
from tools.finance.batch.reports import Batch, Outcome
from tools.finance.extract import Extractor
from tools.finance.storage import File, file_at, readable_name
from tools.finance.workbook import Workbook

MAX_WORKERS = 4  # Each worker may load OCR, which takes about 1 GB.


def add_flags(parser: ArgumentParser) -> None:
    add_json_flag(parser)
    parser.add_argument("pdfs", metavar="PDF", nargs="+", help="files, folders or fsspec URLs")
    parser.add_argument(
        "--xlsx", metavar="BOOK", help="the path or URL of a workbook to create or update"
    )
    parser.add_argument(
        "--show",
        metavar="DIR",
        type=Path,
        help="save pictures of the statements in DIR, with the cells outlined",
    )
    parser.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        help="files to read at a time (default: one per core, up to 4)",
    )
    parser.add_argument(
        "--statements",
        action="store_true",
        help="print the whole statements, not the standard lines",
    )
    parser.add_argument(
        "--headers",
        choices=("ja", "en"),
        help="the language of the 16 key figures' names (default: ja; an existing workbook keeps "
        "its language)",
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=positive,
        help="the time limit for each file (default: 600)",
    )
    add_method_flags(parser)


def run(args: Namespace) -> int:
    # Open the workbook first, so that a bad one is refused before any PDF is read.
    workbook = Workbook(args.xlsx) if args.xlsx else None
    files, unlisted = _files(args.pdfs)
    batch = _batch(args)
    batch.time_limit = args.time_limit or batch.time_limit
    batch.progress = lambda file, note: say(f"{readable_name(file.name)}: {note}")
    workers = min(args.workers or min(os.cpu_count() or 1, MAX_WORKERS), max(len(files), 1))
    done: dict[File, Outcome] = {}
    try:
        with closing(_with_progress(batch, files, workers)) as results:
            for outcome in results:
                done[outcome.file] = outcome
                _print(outcome, args)
    except KeyboardInterrupt:
        say(f"Stopped after {len(done)} of {len(files)} files.")
    for outcome in unlisted:
        _print(outcome, args)
    outcomes = [*(done[file] for file in files if file in done), *unlisted]
    reports = [outcome.financials for outcome in outcomes if outcome.financials]
    if args.show and reports:
        say(f"Pictures: {args.show.absolute()}")
    if workbook and reports:
        saved = str(workbook.refreshed().save(reports, args.headers))
        say(saved) if args.json else print(printable(saved))
    if len(done) < len(files):
        return 1
    errors = [outcome.error for outcome in outcomes if outcome.error]
    if errors and len(outcomes) > 1:
        say(f"{len(errors)} of {len(outcomes)} files could not be read.")
    if not reports and all(isinstance(error, InputError) for error in errors):
        return 2
    return 1 if errors else 0


def _print(outcome: Outcome, args: Namespace) -> None:
    if args.json:
        found = outcome.financials.to_dict() if outcome.financials else _failure(outcome)
        line = json.dumps(found | {"path": outcome.file.address}, ensure_ascii=False)
        # Write the bytes of a non-UTF-8 name as JSON escapes, so that the path stays usable.
        print(line.encode("utf-8", "backslashreplace").decode(), flush=True)
    elif outcome.financials:
        show_figures(outcome.financials, args.headers == "en", args.statements)


def _files(locations: list[str]) -> tuple[list[File], list[Outcome]]:
    """Return the PDFs without duplicates, and a failed outcome for each location with no PDF."""
    files: dict[str, File] = {}
    unlisted = []
    for location in map(file_at, locations):
        try:
            if not (found := location.pdfs()):
                raise InputError(f"There is no PDF in {location.address}.")
            files |= {file.address: file for file in found}
        except GaiaError as error:
            say(str(error))
            unlisted.append(Outcome(location, error=error))
    return list(files.values()), unlisted


def _batch(args: Namespace) -> Batch:
    if args.show:
        try:
            args.show.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make the folder {args.show}: {error.strerror}.") from error
    if not args.config and args.method in (None, "rules"):
        if args.model or args.base_url or args.prompts:
            say("The method `rules` uses no model. Add --method hybrid or --method model for one.")
        return Batch(Extractor.load(fields=args.fields), show=args.show)
    # Imported only now, since the models' libraries take seconds to load.
    from eval.run.extraction import ExtractionSolver, read_variants

    sweep = read_variants(args.config, **flag_settings(args))
    if not sweep.is_plain:
        raise InputError(f"{args.config} has variants, which are for eval-extraction.")
    solver = ExtractionSolver(sweep.variants[""])
    if solver.model:
        say(f"Model: {solver.model}")
    return Batch(solver.extractor, solver.asker(), args.show, solver.cancel)


def _with_progress(batch: Batch, files: list[File], workers: int) -> Generator[Outcome, None, None]:
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    # The bar captures stdout only on a terminal, so redirected results reach their file or pipe.
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=sys.stdout.isatty(),
    )
    with bar, closing(batch.run(files, workers)) as outcomes:
        for count, outcome in enumerate(bar.track(outcomes, total=len(files)), 1):
            name = readable_name(outcome.file.name)
            text = readable_name(str(outcome.error or name))
            text = text if name in text else f"{name}: {text}"
            if len(files) > 1:
                say(f"[{count:>{len(str(len(files)))}}/{len(files)}] {text}")
            elif outcome.error:
                say(text)
            yield outcome


def _failure(outcome: Outcome) -> dict[str, object]:
    empty = dict.fromkeys(("record", "unit", "currency"))
    return {"file": readable_name(outcome.file.name), **empty, "error": str(outcome.error)}
