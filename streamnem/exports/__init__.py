"""Entities in the formats that other tools read."""

from streamnem.exports.formats import FORMATS, Format, export, format_for

__all__ = ["FORMATS", "Format", "export", "format_for"]
