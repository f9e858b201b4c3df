"""What the routes under /api/v1 and the client send each other. Fields may be added, and never changed.

A word from a fixed list is typed `str`, so that a later server's new word breaks no earlier client.
"""

from datetime import date, datetime

from pydantic import BaseModel, ConfigDict, Field


class Cases(BaseModel):
    """The cases that meet every part that is given."""

    model_config = ConfigDict(extra="forbid")

    search: str | None = Field(default=None, description="As in the search box of the Cases tab.")
    column: str | None = Field(default=None, description="A sheet's column, given with `value`.")
    value: str | None = None
    modality: str | None = None
    state: str | None = Field(default=None, description="unassigned, under_way, complete or held")


class ProjectName(BaseModel):
    id: str
    name: str


class RefusedFile(BaseModel):
    file: str
    reason: str


class ImportResult(BaseModel):
    imported: int
    skipped: int = Field(description="Files that the project had already.")
    held: int = Field(description="Imported files that wait for a lead to look at their pixels.")
    refused: list[RefusedFile]
    cases: int = Field(description="That the project now has.")
    notes: list[str] = Field(description="Such as how many of a sheet's rows matched.")


class ImportStatus(BaseModel):
    id: str
    state: str = Field(description="open, waiting, running, done, failed, cancelled or expired")
    problem: str | None
    inputs: int = Field(description="Files, sheets and folders that wait in it.")
    result: ImportResult | None = Field(description="Once it is done.")


class FileStatus(BaseModel):
    id: str
    received_bytes: int
    whole: bool


class Invitation(BaseModel):
    email: str
    name: str
    outcome: str = Field(description="invited, member, removed, withdrawn or deactivated")
    link: str | None = Field(description="To pass on. Null unless they are invited and need one.")
    mailed: bool


class RosterResult(BaseModel):
    people: list[Invitation]
    problems: list[str] = Field(description="A sentence for each line that was left out.")
    notes: list[str]


class Assignments(BaseModel):
    count: int


class Progress(BaseModel):
    cases: int
    unassigned_cases: int
    held_cases: int
    submitted: int = Field(description="Reads that fill a slot.")
    open: int = Field(description="Slots that are with a reader.")
    free: int = Field(description="Slots that wait for a reader.")
    failed_jobs: int
    expected_finish: date | None = Field(description="Null while the pace does not tell.")


class Reader(BaseModel):
    email: str
    name: str
    role: str
    standing: str
    country: str | None
    level: str | None
    counted: int = Field(description="Reads that fill a slot.")
    assessed: int = Field(description="Reads that have been checked for flags.")
    flagged: int
    flags: dict[str, int]
    gold_accuracy: float | None
    last_read_at: datetime | None


class ReleaseRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: str = Field(default="native", max_length=100)
    name: str | None = Field(default=None, description="By default, the project's.")
    licence: str | None = Field(default=None, description="An SPDX name or a URL.")
    verified_only: bool = False
    without_flags: bool = False
    languages: list[str] = Field(default=[], description="Codes such as en. Empty for all.")
    levels: list[str] = Field(default=[], description="Such as resident. Empty for all.")
    audio: bool = False
    images: bool = False


class JobProgress(BaseModel):
    step: str
    done: int
    total: int


class ReleaseStatus(BaseModel):
    id: str
    name: str
    format: str
    created_at: datetime
    state: str = Field(description="building, ready, failed, recalled or exported")
    problem: str | None
    progress: JobProgress | None = Field(description="While a worker builds it.")
    reads: int | None = Field(description="That it holds, once it is built.")
    not_held: dict[str, int] | None = Field(description="As in its manifest.")
    size_bytes: int | None
    sha256: str | None = Field(description="Of the zip.")
