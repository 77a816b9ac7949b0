"""Run the commands of the tutorial and the guides, and write what they print into those pages.

    python tools/write_manual.py [PAGE...]

The commands in a page's `sh` blocks are run in order, in one folder that all the pages share. So
the guides can use the study that the tutorial makes. A comment before a `text` block says what the
block is:

    <!-- output -->              what the `sh` block above it printed
    <!-- output: 2 3 -->         only these paragraphs of that, counted from 1
    <!-- file: NAME -->          a file that the reader is to write, and that later commands read

A figure that a command draws replaces the picture of the same name in docs/figures.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PAGES = [DOCS / "tutorial.md", *sorted(DOCS.glob("guides/*.md"))]

# A fenced block, with the comment on the line before it if there is one.
BLOCK = re.compile(
    r"^(?:<!-- (?P<role>output|file)(?:: (?P<detail>[^\n]*))? -->\n)?"
    r"```(?P<language>\w+)\n(?P<body>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
# The notes at the end of a result, which the guides replace with explanations of their own.
FOOTNOTES = re.compile(r"^How to read this:\n(?:[- ] .*\n)*", re.MULTILINE)
_NOT_RUN = ("explore",)  # It serves a page until it is stopped.


def commands_in(script):
    """The arguments of each robustgram command in the text of an `sh` block."""
    lines = re.findall(r"^robustgram (.*)", script.replace("\\\n", ""), re.MULTILINE)
    commands = [shlex.split(line, comments=True) for line in lines]
    return [arguments for arguments in commands if arguments[0] not in _NOT_RUN]


def with_real_output(page_text, folder, run):
    """The page, with each output block as `run(arguments)` prints it in this `folder`."""
    printed = ""

    def handle(block):
        nonlocal printed
        if block["language"] == "sh":
            printed = "".join(map(run, commands_in(block["body"])))
        elif block["role"] == "file":
            (folder / block["detail"]).write_text(block["body"], "utf-8")
        elif block["role"] == "output":
            opening = page_text[block.start() : block.start("body")]
            return f"{opening}{_excerpt(printed, block['detail'])}\n```"
        return block[0]

    return BLOCK.sub(handle, page_text)


def _excerpt(printed, numbers):
    """The paragraphs with these `numbers`, such as "2 3", or all if `numbers` is None."""
    paragraphs = FOOTNOTES.sub("", printed).strip("\n").split("\n\n")
    if numbers:
        paragraphs = [paragraphs[int(number) - 1] for number in numbers.split()]
    return "\n\n".join(paragraphs)


def _run_command(arguments, folder):
    """What a command prints on standard output. Its warnings go to our own terminal."""
    print("robustgram", shlex.join(arguments), file=sys.stderr)
    command = [sys.executable, "-m", "robustgram", *arguments]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        # The guide to events needs the benchmarks' purchases.
        for path in Path(os.environ["ROBUSTGRAM_DATA"], "events").glob("retail-*"):
            shutil.copy(path, folder)
        chosen_pages = [Path(argument).resolve() for argument in sys.argv[1:]]
        for page in dict.fromkeys([PAGES[0], *chosen_pages]) if chosen_pages else PAGES:
            text = page.read_text("utf-8")
            text = with_real_output(text, folder, lambda line: _run_command(line, folder))
            page.write_text(text, "utf-8")
        for figure in DOCS.glob("figures/*.png"):
            if (folder / figure.name).exists():
                shutil.copy(folder / figure.name, figure)


if __name__ == "__main__":
    main()
