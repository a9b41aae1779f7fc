"""Makes up a sound task graph from a seed.

Every task is named (i, j). Edges follow the order of (i, class, j), so there is no cycle, and each
guard includes the test of whether its producer exists. Formulas are JDF text in which {i} and {j}
stand for the task's parameters; no operand of / is negative for a task that exists.
"""
from dataclasses import dataclass, field

SIDE = 8  # Parameters are less than this, and so are the sizes N and M.


@dataclass
class Range:
    low: str
    high: str
    step: int

    def start_and_end(self):
        return (self.low, self.high) if self.step > 0 else (self.high, self.low)

    def holds(self, value):
        test = f"{value} >= {self.low} && {value} <= {self.high}"
        start = self.start_and_end()[0]
        return test + (f" && ({value} - ({start})) % {abs(self.step)} == 0") * (abs(self.step) > 1)


@dataclass
class Input:
    producer: "TaskClass"
    flow: "Flow"
    kind: str  # shift, broadcast, scale or gather
    back: int  # How much less the producer's i is.
    across: int  # For a shift, how much more its j is.
    arguments: tuple  # A gather's second one is w, which takes all values.
    guard: str


@dataclass
class Flow:
    name: str
    mode: str  # READ, RW, WRITE or CTL
    last_resort: str = ""  # NEW, NULL or a collection: the input when no other applies.
    gathers: bool = False
    is_ordered: bool = False
    is_stored: bool = False  # In the collection W, and so mostly on another rank.
    inputs: list = field(default_factory=list)


@dataclass
class TaskClass:
    number: int
    rows: Range
    columns: Range
    flows: list
    bodies: list
    priority: str

    def has(self, i, j):
        inner = self.columns.holds("{j}").replace("{i}", "{row}").format(row=i, j=j)
        return f"{self.rows.holds(i)} && {inner}"


def make_class(random, number):
    rows = Range(random.choice("001"), random.choice(["N-1", "N-1", "N-2"]),
                 random.choice([1] * 6 + [-1, -1, 2, -2, 3]))
    low, high = random.choice([("0", "M-1")] * 4 + [
        ("0", "{i}"), ("{i}", "M-1"), ("0", "0"), ("{i}/2", "M-1"), ("1", "N-1-{i}")])
    step = random.choice([1] * 6 + [-1, -1, 2, -3])
    flows = [Flow("Out", "RW", "R")]
    for n in range(random.randint(1, 2)):
        flows.append(Flow(f"In{n}", "READ", random.choice(["K", "K", "NULL"])))
    for n in range(random.randint(0, 2)):
        flows.append(Flow(f"Own{n}", "RW", random.choice(["NEW", "NEW", f"B{n}", "NULL"])))
    if random.random() < 0.5:
        flows.append(Flow("Made", "WRITE"))
    if random.random() < 0.3:
        flows.append(Flow("Sum", random.choice(["READ", "RW"]), "K", True, random.random() < 0.5))
    storable = [flow for flow in flows if flow.last_resort != "NULL"]
    random.choice(storable).is_stored = random.random() < 0.6
    flows += [Flow("Done", "CTL"), Flow("After", "CTL", gathers=True)]
    bodies = [kind for kind in ("CUDA", "RECURSIVE") if random.random() < 0.5] + ["CPU"]
    priority = random.choice(["", "i", "-i", "i * j % 5", "j - i"])
    return TaskClass(number, rows, Range(low, high, step), flows, bodies, priority)


def may_feed(source, target):
    if "CTL" in (source.mode, target.mode):
        return source.name == "Done" and target.name == "After"
    return source.last_resort != "NULL" or target.last_resort == "NULL" or target.gathers


def make_input(random, classes, consumer, flow, is_plain):
    producer = random.choice(classes)
    source = random.choice([one for one in producer.flows if may_feed(one, flow)])
    is_earlier = producer.number < consumer.number
    kinds = ["shift", "shift", "broadcast"] + ["scale"] * (is_earlier and not is_plain)
    kind = "gather" if flow.gathers else random.choice(kinds)
    across = random.choice([-2, -1, 0, 0, 0, 1])
    may_stay = is_earlier or (producer is consumer and kind == "shift" and across < 0)
    back = random.choice([0, 0, 1] if may_stay else [1, 1, 1, 2])
    row = f"({{i}} - {back})"
    arguments = {
        "shift": (row, f"({{j}} + {across})"),
        "broadcast": (row, random.choice(["0", "1", row])),
        "scale": ("({i} / 2)", random.choice(["({j} / 2)", "(M-1 - {j})"])),
        "gather": (row, "w"),
    }[kind]
    conditions = ["{i} != {j}", "{j} < 3", "{i} + {j} >= N-2"]
    conditions += [] if is_plain else ["({i} + {j}) % 3 != 1", "{i} * {j} % 4 < 3"]
    guard = producer.has(*arguments)
    if random.random() < 0.3:
        guard += " && " + random.choice(conditions)
    return Input(producer, source, kind, back, across, arguments, guard)


def make_classes(random, is_plain):
    """A plain graph has only inputs that furlc can invert."""
    classes = [make_class(random, number) for number in range(random.randint(2, 5))]
    for consumer in classes:
        for flow in consumer.flows:
            if flow.name in ("Out", "Made", "Done"):
                continue
            count = random.randint(0, 1) if flow.mode == "CTL" else random.randint(1, 2)
            for _ in range(1 if flow.name == "Sum" else count):
                flow.inputs.append(make_input(random, classes, consumer, flow, is_plain))
    return classes
