"""Measuring how well a real model uses the tools."""
