"""Tools from Python: functions, pydantic models and the objects of agent frameworks."""
