"""Runs a model's tasks one after the other, on values that are never shared or overwritten.

It looks only at inputs, and knows nothing of furlc or the runtime. A tile is a tuple of LANES
numbers, which repeat through its entries.
"""
from model import SIDE

LANES = 3
COLLECTIONS = ["R", "K", "W", "B0", "B1"]


def blend(target, source, salt):
    mixed = [(t * 0x9E3779B97F4A7C15 + s * 0xD1342543DE82EF95 + salt) % 2**64
             for t, s in zip(target or (0,) * LANES, source)]
    return tuple(value ^ value >> 29 for value in mixed)


def first_value(collection, tile):
    return tuple((COLLECTIONS.index(collection) * 1000 + tile) * 10 + lane for lane in range(LANES))


def evaluate(formula, **names):
    python = formula.format(i="i", j="j").replace("&&", "and").replace("/", "//")
    return eval(python, names)


def values_of(span, **names):
    start, end = (evaluate(bound, **names) for bound in span.start_and_end())
    return range(start, end + (1 if span.step > 0 else -1), span.step)


def number_of(task_class, i, j):
    return (task_class.number * SIDE + i) * SIDE + j


def producers(flow, names):
    """Yields the task and the flow at the other end of each edge."""
    for source in flow.inputs:
        for w in range(SIDE if flow.gathers else 1):
            if evaluate(source.guard, w=w, **names):
                i, j = (evaluate(argument, w=w, **names) for argument in source.arguments)
                yield number_of(source.producer, i, j), source.flow.name
                if not flow.gathers:
                    return


def input_value(flow, task, received):
    own = first_value(flow.last_resort, task) if flow.last_resort in COLLECTIONS else None
    if flow.gathers:
        return tuple(sum(lane) % 2**64 for lane in zip(own, *filter(None, received)))
    return received[0] if received else own


def run_body(flows, values):
    for salt, flow in enumerate(flows[1:]):
        if values[flow.name]:
            values["Out"] = blend(values["Out"], values[flow.name], salt)
    for salt, flow in enumerate(flows[1:]):
        if flow.mode != "READ" and (values[flow.name] or flow.last_resort != "NULL"):
            values[flow.name] = blend(values[flow.name], values["Out"], salt)


def interpret(classes, n, m):
    """Yields lines for random_test.cpp: the tasks with their results, the edges, and W's tiles."""
    tasks = [(i, task_class.number, j) for task_class in classes
             for i in values_of(task_class.rows, N=n, M=m)
             for j in values_of(task_class.columns, N=n, M=m, i=i)]
    made = {}
    yield f"sizes {n} {m}"
    for i, number, j in sorted(tasks):
        task = number_of(classes[number], i, j)
        values = made[task] = {}
        for flow in classes[number].flows:
            sources = list(producers(flow, {"N": n, "M": m, "i": i, "j": j}))
            yield from (f"edge {producer} {task}" for producer, _ in sources)
            if flow.mode != "CTL":
                values[flow.name] = input_value(flow, task, [made[p][f] for p, f in sources])
        flows = [flow for flow in classes[number].flows if flow.mode != "CTL"]
        run_body(flows, values)
        yield " ".join(map(str, ["task", task, *values["Out"]]))
        for flow in flows:
            if flow.is_stored:
                yield " ".join(map(str, ["stored", task, *values[flow.name]]))
