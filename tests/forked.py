"""Run the command in a fork of a process that has imported it, which saves a second a call."""

import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

STREAMS = "input", "output", "errors"
IMPORTED_ONCE = [
    "robustgram.cli.app",
    "robustgram.training.train",
    "robustgram.analysis.report",
    "pytest",
]


def run(line, cwd=None, input=""):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(IMPORTED_ONCE)
    with tempfile.TemporaryDirectory() as name:
        files = [Path(name, stream) for stream in STREAMS]
        for file, text in zip(files, (input, "", ""), strict=True):
            file.write_text(text, "utf-8")
        call = {"LINE": line, "CWD": cwd or Path.cwd(), "FILES": files, "ENV": dict(os.environ)}
        child = context.Process(target=runpy.run_path, args=(__file__, call, "child"))
        child.start()
        child.join()
        printed = (file.read_text("utf-8") for file in files[1:])
        return subprocess.CompletedProcess(line, child.exitcode, *printed)


def child(call):
    from robustgram.cli import main

    for number, file in enumerate(call["FILES"]):
        os.dup2(os.open(file, os.O_RDWR), number)
    os.chdir(call["CWD"])
    os.environ.clear()
    os.environ.update(call["ENV"])
    sys.stdin, sys.argv = os.fdopen(os.dup(0)), ["robustgram", *call["LINE"]]
    main()


if __name__ == "child":
    child(globals())
