"""A store in memory, in which something can be made to happen before any step of any operation."""

from dataclasses import dataclass, field

import pyarrow as pa

from lda_spark.store.finished import MODEL, find_finished
from lda_spark.store.locations import Entry, Location
from lda_spark.store.output import Output

TABLES = ("first", "second")


class Killed(BaseException):
    pass


@dataclass
class Store:
    """A move replaces a file only on "local". On "s3" it is a copy, here even seen half done."""

    like: str
    files: dict = field(default_factory=dict)

    def copy(self):
        return Store(self.like, dict(self.files))

    def folder(self, before_step=lambda: None):
        return InMemory(self, "/out", before_step)


def at_step(number, action):
    steps = iter(range(10**6))

    def before_step():
        if next(steps) == number:
            action()

    return before_step


def killed_at(number):
    """Nothing gets through from then on, not even cleaning up."""
    steps = iter(range(10**6))

    def before_step():
        if next(steps) >= number:
            raise Killed

    return before_step


def failing_at(number):
    def fail():
        raise OSError("No space left on device")

    return at_step(number, fail)


def every_step(store, act):
    steps = []
    act(store.copy().folder(lambda: steps.append(None)))
    return range(len(steps))


class InMemory(Location):
    def __init__(self, store, path, step):
        self._store, self._files, self._path, self._step = store, store.files, path, step
        self.replaces_in_one_step = store.like == "local"

    def __str__(self):
        return self._path

    uri = property(__str__)

    @property
    def parent(self):
        return InMemory(self._store, self._path.rpartition("/")[0], self._step)

    def __truediv__(self, name):
        return InMemory(self._store, f"{self._path}/{name}", self._step)

    def exists(self):
        return self.is_folder() or self._path in self._files

    def is_folder(self):
        return bool(self.files())

    def files(self):
        self._step()
        prefix = self._path + "/"
        below = (item for item in self._files.items() if item[0].startswith(prefix))
        return {path.removeprefix(prefix): len(data) for path, data in below}

    def children(self):
        return sorted({path.partition("/")[0] for path in self.files()})

    def entries(self):
        return [(self / name).entry() for name in self.children()]

    def entry(self):
        size = len(self._files.get(self._path, b""))
        return Entry(self.name, self.is_folder(), size) if self.exists() else None

    def read(self):
        self._step()
        if self._path not in self._files:
            raise FileNotFoundError(self._path)
        return self._files[self._path]

    def write(self, data):
        for written in (data[: len(data) // 2], data):
            self._step()
            self._files[self._path] = written

    def move_to(self, target):
        data = self.read()
        if target._path in self._files and not self.replaces_in_one_step:
            raise OSError(f"{target} exists")
        if self._store.like != "s3":
            self._files[target._path] = self._files.pop(self._path)
        else:
            self._files[target._path] = data[: len(data) // 2]
            self._files[target._path] = self.read()
            self.delete()

    def delete(self):
        for path in (*(f"{self._path}/{name}" for name in sorted(self.files())), self._path):
            if path in self._files:
                self._step()
                self._files.pop(path, None)

    def delete_if_empty(self):
        """Folders are only the beginnings of names."""


def write_result(folder, label, overwrite=False, kind=MODEL):
    """What a command does. True if it had to do the work."""
    output = Output(folder, kind, {"topics": 2}, overwrite)
    try:
        if output.already_done(label):
            return False
        (output.snapshot_folder(label) / "state").write(b"state")
        for table in TABLES:
            output.write_table(table, pa.table({"label": [label]}))
        output.commit(label, {})
        return True
    finally:
        output.abandon()


def read_result(folder, kind=MODEL):
    """The label of the whole result in the folder, or None."""
    finished = find_finished(folder, kind)
    if finished is None:
        return None
    label = finished.manifest["fingerprint"]
    assert [finished.table(name)["label"].to_pylist() for name in TABLES] == [[label]] * len(TABLES)
    return label


def strays(folder):
    return set(folder.files()) - {"manifest.json", *find_finished(folder, MODEL).manifest["files"]}
