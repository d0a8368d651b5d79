"""Run folders written by hand, for the tests of what reads them."""

from agent.postprocess.vocabulary import UNKNOWN
from eval.store.result import Result
from eval.store.run_folder import open_run, read_run
from eval.store.stored_run import StoredTask

QUESTION = "What is in the locker?"


def case(reference, answer, *, question=QUESTION, level=None, file=None, **result):
    """A task and its result. With no `answer` and no `error`, the task is pending."""
    task = {"question": question, "reference": reference, "level": level, "file_name": file}
    if answer is None and "error" not in result:
        return task, None
    status = "error" if "error" in result else "no_answer" if answer == UNKNOWN else "answered"
    usage = {"input_tokens": 900, "output_tokens": 100, "seconds": 2}
    return task, {"status": status, "raw": answer, "answer": answer, **usage, **result}


def make_run(folder, *cases, **info):
    """The tasks are called t1, t2 and so on."""
    tasks = [StoredTask(task_id=f"t{n}", **task) for n, (task, _) in enumerate(cases, 1)]
    with open_run(folder, {"kind": "gaia", "model": "m", "fingerprint": {}, **info}, tasks) as run:
        for task, (_, result) in zip(tasks, cases, strict=True):
            if result:
                run.append(Result(task_id=task.task_id, **result))
    return read_run(folder)


def scored(folder, marks, **info):
    """A run from marks such as "10-": right, wrong, pending."""
    answers = {"1": "oak", "0": "elm", "-": None}
    return make_run(folder, *(case("oak", answers[mark]) for mark in marks), **info)
