#!/usr/bin/env python3
# This input validator was written from the problem's input.format. Change that file, not this one.
import math
import re
import sys
from collections import Counter, defaultdict

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,18}")
REAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
WORD = re.compile(r"[ \t]*([^ \t]*)")
MAX_EMPTY_LINES = 1 << 20

v = {}  # The latest value of each field. That of a word or text is its length.
series = {}  # The values so far of each sorted or distinct field.


class Invalid(Exception):
    pass


class Reader:
    lines = []
    content_lines = 0  # How many lines there are before the blank ones at the end.
    number = 0  # Of the current line, from 1.
    line = ""
    at = 0
    trying = False


def require(holds, cause):
    if not holds:
        raise Invalid(cause)


def divide(a, b):
    return a // b if b > 0 else -(a // -b) if b < 0 else 0


def remainder(a, b):
    return a % abs(b) if b else 0


def power(a, b):
    return a ** min(max(b, 0), 128)


def real_divide(a, b):
    return a / b if b else 0


def real_remainder(a, b):
    return math.fmod(a, b) if b else 0


def real_power(a, b):
    return math.pow(a, b)


def digits(low, high):
    return "".join(str(d) for d in range(max(low, 0), min(high, 9) + 1))


def squeeze(text):
    return " ".join(re.findall(r"[^ \t\r\n]+", text))


def next_line():
    Reader.line = Reader.lines[Reader.number] if Reader.number < len(Reader.lines) else ""
    Reader.number += 1
    Reader.at = 0
    require(Reader.number <= len(Reader.lines) + MAX_EMPTY_LINES, "the input ends early")


def fits(form):
    Reader.trying = True
    try:
        form()
        return True
    except Invalid:
        return False
    finally:
        Reader.trying = False
        Reader.at = 0


def read_line(*forms):
    next_line()
    next((form for form in forms[:-1] if fits(form)), forms[-1])()


def word():
    match = WORD.match(Reader.line, Reader.at)
    Reader.at = match.end()
    return match.group(1)


def more_on_line():
    return WORD.match(Reader.line, Reader.at).group(1) != ""


def end_of_line():
    require(not more_on_line(), "the line goes on")


def rest_of_line(any_spacing):
    start, Reader.at = Reader.at, len(Reader.line)
    return Reader.line[start + (start > 0):] if any_spacing else Reader.line[start:].strip(" \t")


def items(low, high):
    count = 0
    while count < high and more_on_line():
        yield count
        count += 1
    require(count >= low and high >= 0, "the list is too short")


def integer(name, low, high):
    text = word()
    require(INTEGER.fullmatch(text), name + " is no integer")
    require(max(low, -2 ** 63) <= int(text) <= min(high, 2 ** 63 - 1), name + " is out of bounds")
    return int(text)


def real(name, low, high, decimals, exactly):
    match = REAL.fullmatch(word())
    require(match, name + " is no number")
    found = len(match.group(1) or "")
    require(found == decimals or found < decimals and not exactly, name + " has other decimals")
    require(low <= float(match.group()) <= high, name + " is out of bounds")
    return float(match.group())


def choice(words):
    text = word()
    require(text in words, "expected one of " + ", ".join(words))
    return text


def writing(name, text, low, high, alphabet):
    require(set(text) <= set(alphabet), name + " has a character that it may not have")
    require(low <= len(text) <= high, name + " has another length")
    return text


def tally(text, characters, sign, wanted, each):
    counts = Counter(text)
    for group in set(characters) if each else [characters]:
        found = sum(counts[c] for c in set(group))
        require(found == wanted or (found - wanted) * sign > 0, "there are %d of %s" % (found, group))


def follow(slot, name, x, order, distinct):
    if Reader.trying:
        return
    last, seen = series.get(slot) or (x, set())
    require(not distinct or x not in seen, name + " has a value twice")
    require(order == 0 or x == last or (x > last) == (order > 0), name + " is out of order")
    seen.add(x)
    series[slot] = (x, seen)


class Block:
    def __init__(self, distinct):
        self.seen = set() if distinct else None
        self.count = 0
        self.totals = Counter()
        self.rows = []

    def repeat(self, low, high, exact, sentinel):
        def at_sentinel():
            return Reader.number < len(Reader.lines) and squeeze(Reader.lines[Reader.number]) == sentinel

        while self.count < high:
            ended = Reader.number >= Reader.content_lines
            if sentinel and (ended or at_sentinel()) or not sentinel and not exact and ended:
                break
            start = Reader.number
            yield
            self.count += 1
            if self.seen is not None:
                text = squeeze(" ".join(Reader.lines[start:Reader.number]))
                require(text not in self.seen, "this is there twice")
                self.seen.add(text)
        require(self.count >= low and high >= 0, "there are too few lines")
        if sentinel:
            require(at_sentinel(), "expected " + sentinel)
            next_line()

    def add(self, which, term, limit):
        self.totals[which] += term
        require(self.totals[which] <= limit, "a sum is too large")

    def cell(self, name, low, high, column, diagonal, symmetric):
        if diagonal is not None and column == self.count:
            low = high = diagonal
        x = integer(name, low, high)
        if symmetric:
            if column == 0:
                self.rows.append([])
            self.rows[-1].append(x)
            require(column >= self.count or self.rows[column][self.count] == x, name + " is not symmetric")
        return x


def border(rows, character):
    outer = "".join(rows[:1] + rows[-1:] + [row[:1] + row[-1:] for row in rows])
    require(set(outer) <= {character}, "the border has a gap")


def graph(edges, nodes, first, directed, simple, connected, forest, acyclic, rooted):
    if simple:
        keys = {edge if directed else tuple(sorted(edge)) for edge in edges if edge[0] != edge[1]}
        require(len(keys) == len(edges), "the graph has a loop or an edge twice")
    parent, joins, outgoing = {}, 0, defaultdict(list)

    def find(node):
        while node in parent:
            parent[node] = parent.get(parent[node], parent[node])
            node = parent[node]
        return node

    for a, b in edges:
        outgoing[a].append(b)
        a, b = find(a), find(b)
        if a != b:
            parent[a] = b
            joins += 1
    require(not forest or joins == len(edges), "the graph has a cycle")
    require(not connected or joins >= nodes - 1, "the graph is not connected")
    if rooted:
        queue, seen = [first], {first}
        for node in queue:
            for b in set(outgoing[node]) - seen:
                seen.add(b)
                queue.append(b)
        require(len(seen) >= nodes, "some node cannot be reached from the first")
    if acyclic and directed:
        entering = Counter(b for _, b in edges)
        free = [node for node in list(outgoing) if not entering[node]]
        for node in free:
            for b in outgoing[node]:
                entering[b] -= 1
                if not entering[b]:
                    free.append(b)
        require(not any(entering.values()), "the graph has a cycle")


def validate(read):
    text = sys.stdin.buffer.read().decode("utf-8", "replace")
    Reader.lines = [line[:-1] if line.endswith("\r") else line for line in text.split("\n")]
    content = text.rstrip(" \t\r\n")
    Reader.content_lines = content.count("\n") + 1 if content else 0
    try:
        read()
        require(Reader.number >= Reader.content_lines, "the input goes on")
    except Invalid as cause:
        print("line %d: %s" % (Reader.number, ascii(str(cause))), file=sys.stderr)
        sys.exit(43)
    sys.exit(42)
