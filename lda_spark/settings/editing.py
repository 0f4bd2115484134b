"""What `edit` does to a model's topics."""

from pydantic import Field, field_validator

from lda_spark.settings.base import CommaList, Many, Settings, flag
from lda_spark.settings.source import SourceSettings


class SettlingSourceSettings(SourceSettings):
    input: Many[str] = Field(default=(), repr=False)
    """Documents for the edited topics to settle on, best those that the model was trained on.
    They also give doc_topics."""

    def model_post_init(self, _: object) -> None:
        if self.model_fields_set and not self.input:
            raise ValueError(
                f"{flag(min(self.model_fields_set))} says how to read --input. Add it."
            )


class EditSettings(Settings):
    merge: tuple[CommaList[int], ...] = ()
    """Join these topics into one, such as 3,7. Give the flag again for another group."""

    drop: CommaList[int] = ()
    """Remove these topics."""

    split: CommaList[int] = ()
    """Divide each of these topics in two. It needs --input."""

    cut: int | None = Field(default=None, ge=1)
    """Cut the tree into this many branches, and make each of them one topic."""

    @field_validator("merge", mode="before")
    @classmethod
    def _as_groups(cls, value: object) -> object:
        """Ids that stand alone, as in `--merge 3 7` or `merge=[3, 7]`, are one group."""
        if not isinstance(value, list | tuple):
            return [value]
        is_grouped = any(isinstance(item, list | tuple) or "," in str(item) for item in value)
        return value if is_grouped or not value else [value]

    def model_post_init(self, _: object) -> None:
        named = [*(topic for group in self.merge for topic in group), *self.drop, *self.split]
        if not named and self.cut is None:
            raise ValueError("Say what to change, with --merge, --drop, --split or --cut.")
        if named and self.cut is not None:
            raise ValueError("--cut changes the topics' ids. Cut first, and then edit that model.")
        if any(len(group) < 2 for group in self.merge):
            raise ValueError("--merge needs two topics or more, such as 3,7.")
        if repeated := [topic for topic in named if named.count(topic) > 1]:
            raise ValueError(f"Topic {repeated[0]} is named twice. Name each topic once.")
