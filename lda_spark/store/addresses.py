"""Which paths this process can reach with no JVM."""

from lda_spark.store.locations import LocalLocation, Location, local_path
lazy from lda_spark.store.object_stores import ObjectLocation


def is_object_store(path: str) -> bool:
    return path.startswith(("s3://", "gs://", "abfs://", "abfss://"))


def locate_without_spark(path: str) -> Location | None:
    if is_object_store(path):
        return ObjectLocation(path)
    local = local_path(path)
    return None if local is None else LocalLocation(local)
