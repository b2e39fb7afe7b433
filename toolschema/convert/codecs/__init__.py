"""Codecs map a call's arguments between the source schema and the lowered one."""
