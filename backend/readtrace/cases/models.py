"""Patients, studies, series and images as in DICOM, and the cases made of them.

A `source_key` is a keyed hash of the source's identifier: enough to group files, and no way back.
"""

from datetime import date, datetime
from typing import Any

from sqlalchemy import JSON, ForeignKey, Index, String, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column

from readtrace.core.tables import Base, CreatedAt, Id
from readtrace.projects.models import Project


class Patient(Base):
    __tablename__ = "patient"
    __table_args__ = (UniqueConstraint("project_id", "source_key"),)

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id))
    source_key: Mapped[str] = mapped_column(String(64))


class Study(Base):
    __tablename__ = "study"
    __table_args__ = (UniqueConstraint("patient_id", "source_key"),)

    id: Mapped[Id]
    patient_id: Mapped[str] = mapped_column(ForeignKey(Patient.id))
    source_key: Mapped[str] = mapped_column(String(64))
    # Its order in time, as far as the source tells:
    day: Mapped[date | None]  # shifted, alike for all of the patient's studies
    time_of_day_s: Mapped[float | None]
    rank: Mapped[float | None]  # from a sheet that numbers each patient's studies


class Series(Base):
    __tablename__ = "series"
    __table_args__ = (UniqueConstraint("study_id", "source_key"),)

    id: Mapped[Id]
    study_id: Mapped[str] = mapped_column(ForeignKey(Study.id))
    source_key: Mapped[str] = mapped_column(String(64))
    number: Mapped[float]


class Case(Base):
    __tablename__ = "reading_case"  # "case" is a reserved word in SQL
    __table_args__ = (UniqueConstraint("project_id", "number"), UniqueConstraint("project_id", "source_key"))

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id))
    number: Mapped[int]  # what readers see: it says nothing about the patient
    study_id: Mapped[str] = mapped_column(ForeignKey(Study.id), index=True)
    source_key: Mapped[str] = mapped_column(String(64))  # shared by the files that belong in it
    source_name: Mapped[str]  # its first file's path. It may identify, so it is for leads alone.
    is_planned: Mapped[bool] = mapped_column(default=False)  # it has slots, so it is never merged away
    begun_at: Mapped[datetime | None]  # first handed to a reader: no import adds to it or its priors after
    created_at: Mapped[CreatedAt]


class Image(Base):
    __tablename__ = "image"
    __table_args__ = (
        UniqueConstraint("project_id", "source_sha256"),
        UniqueConstraint("project_id", "source_key"),
        Index(
            "ix_image_held",
            "project_id",
            "case_id",
            postgresql_where=text("hold IS NOT NULL"),
            sqlite_where=text("hold IS NOT NULL"),
        ),
    )

    id: Mapped[Id]
    project_id: Mapped[str] = mapped_column(ForeignKey(Project.id))
    case_id: Mapped[str] = mapped_column(ForeignKey(Case.id), index=True)
    series_id: Mapped[str] = mapped_column(ForeignKey(Series.id), index=True)
    source_key: Mapped[str] = mapped_column(String(64))  # of its UID and its pixels together
    source_sha256: Mapped[str] = mapped_column(String(64))
    # For leads alone: the file's name, and its path from the imported folder or archive on.
    source_name: Mapped[str]
    source_path: Mapped[str]
    sheet_keys: Mapped[dict[str, Any]]  # keyed hashes of its identifiers, by which a later sheet finds it
    position: Mapped[float]
    instance_number: Mapped[float]  # orders those at one position, as in a series over time
    modality: Mapped[str | None]
    width_px: Mapped[int]
    height_px: Mapped[int]
    frames: Mapped[int]
    geometry: Mapped[dict[str, Any]]
    header: Mapped[dict[str, Any]]  # DICOM JSON, allow-listed
    display: Mapped[dict[str, Any]]
    frame_order: Mapped[list[int]] = mapped_column(JSON)  # source frame numbers, in the order shown
    has_exact: Mapped[bool]  # the frames cannot hold the source's values, so those are stored beside them
    # The SHA-256 of each frame's file, then that of the exact values, end to end.
    checksums: Mapped[bytes] = mapped_column(default=b"", deferred=True)
    hold: Mapped[str | None]  # why a lead must see it before any reader does
    device_key: Mapped[str] = mapped_column(String(64))
    revision: Mapped[int] = mapped_column(default=0)  # raised when a mask rewrites its frames
    created_at: Mapped[CreatedAt]
