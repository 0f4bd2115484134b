"""Cut the RFC series into passages: python -m benchmarks.rfc_passages FOLDER rfc.parquet."""

import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

PASSAGE_WORDS = 300


def main(folder: Path, target: Path) -> None:
    ids, texts = [], []
    for file in sorted(folder.glob("rfc[0-9]*.txt")):
        words = file.read_text(errors="replace").split()
        for start in range(0, len(words), PASSAGE_WORDS):
            ids.append(f"{file.stem} #{start // PASSAGE_WORDS + 1}")
            texts.append(" ".join(words[start : start + PASSAGE_WORDS]))
    pq.write_table(pa.table({"id": ids, "text": texts}), target, row_group_size=20_000)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
