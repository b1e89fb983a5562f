# SPDX-License-Identifier: GPL-2.0
"""Inputs that the tests of both kinds of flame graph share."""
from calls import write

OLD = {"main;parse;lex": 200, "main;parse": 100, "main;gone": 200, "main;draw;lex": 500}
NEW = {"main;parse;lex": 800, "main;parse": 100, "main;fresh": 600, "main;draw;lex": 500}

# Each name, and how it is shown.
AWKWARD = {
    "</script><b>&x": "</script><b>&x",
    "<!--<script>": "<!--<script>",
    "]]>\"'{{}}": "]]>\"'{{}}",
    "bell\x07\x1b": "bell\\x07\\x1b",
    "bad\udcff\ufffe": "bad\\xff\\xef\\xbf\\xbe",
    "größe": "größe",
}


def write_pair():
    return write(OLD, "old.data"), write(NEW, "new.data")


def write_awkward(path):
    return write_folded(dict.fromkeys(AWKWARD, 1), path)


def write_folded(stacks, path="stacks.folded"):
    with open(path, "w", encoding="utf-8", errors="surrogateescape") as out:
        out.writelines(f"{stack} {count}\n" for stack, count in stacks.items())
    return path
