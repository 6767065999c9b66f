"""Brings what earlier releases saved up to date. Each module takes one version to the next.

They work on plain JSON, so that no change of today's types can alter them. They raise ValueError
or msgspec.DecodeError if the file is damaged.
"""

from gemviz.files.migrations import document_1, document_2, model_1


def current_document(data: bytes, version: int) -> bytes:
    for migration in (document_1, document_2)[version - 1 :]:
        data = migration.migrated(data)
    return data


def current_model(data: bytes, version: int) -> bytes:
    return model_1.migrated(data) if version == 1 else data
